-- Validates records under pcall; about one in ten raises an error.
local function check(condition, field)
  if not condition then error({field = field}) end
end

local function validate(record)
  check(type(record.age) == "number", "age")
  check(record.age >= 0 and record.age < 120, "age")
  assert(#record.name > 0, "no name")
  local total = 0
  for _, score in ipairs(record.scores) do total = total + score end
  return total + record.age
end

local records = {}
for i = 1, 1000 do
  records[i] = {
    name = i % 41 == 0 and "" or "user" .. i,
    age = i % 53 == 0 and "unknown" or i * 7 % 127,
    scores = {i % 10, i % 7, i % 5, i % 3},
  }
end

local total, badFields, otherErrors = 0, 0, 0
for _ = 1, 1800 do
  for _, record in ipairs(records) do
    local ok, result = pcall(validate, record)
    if ok then
      total = total + result
    elseif type(result) == "table" then
      badFields = badFields + #result.field
    else
      otherErrors = otherErrors + 1
    end
  end
end
print(total, badFields, otherErrors)
