-- table.sort on numbers, and on records with a comparison function.
local seed = 42
local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

local function byDepartmentThenPay(a, b)
  if a.department ~= b.department then return a.department < b.department end
  if a.pay ~= b.pay then return a.pay > b.pay end
  return a.id < b.id
end

local departments = {"sales", "research", "support", "finance", "legal"}
local checksum = 0
for _ = 1, 40 do
  local staff, numbers = {}, {}
  for id = 1, 8000 do
    staff[id] = {id = id, department = departments[random(5) + 1], pay = 30000 + random(500) * 100}
    numbers[id] = random(1000000)
  end
  table.sort(staff, byDepartmentThenPay)
  table.sort(numbers)
  for rank, person in ipairs(staff) do
    checksum = (checksum * 31 + person.id + numbers[rank]) % 1000000007
  end
end
print(checksum)
