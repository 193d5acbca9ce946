-- Every operator on every pair of awkward numbers, as variables and as constants.
local edges = {0, 1, -1, 2, -7, 63, 64, -64, 1 << 31, (1 << 53) + 1, math.maxinteger,
  math.mininteger, 0.0, -0.0, 0.5, -2.5, 3.0, 2.0 ^ 53, 2.0 ^ 63, -2.0 ^ 63, 1 / 0, -1 / 0, 0 / 0}
local expressions = {"a + b", "a - b", "a * b", "a / b", "a // b", "a % b", "a ^ b", "a & b",
  "a << b", "a >> b", "a < b", "a <= b", "a == b", "-a", "~a", "a // 8", "a % 8", "a // -3", "a % 7",
  "a // -1", "a * 0", "a + 0", "a - a", "a < 1", "a >= -1", "a == 0", "a << 63", "1 << a",
  "math.floor(a)", "math.ceil(a)", "math.abs(a)", "math.sqrt(a)", "math.tointeger(a)",
  "math.min(a, b)", "math.max(a, b)", "math.fmod(a, b)", "('abc'):byte(a)", "('abc'):sub(a, b)"}

for _, expression in ipairs(expressions) do
  local f, hash = load("local a, b = ... return (" .. expression .. ")", "=expression"), 0
  for _, a in ipairs(edges) do
    for _, b in ipairs(edges) do
      local _, result = pcall(f, a, b)
      local text = ("%q"):format(result)
      for i = 1, #text do hash = hash * 31 + text:byte(i) end
    end
  end
  print(expression, hash)
end

local trips = 0
for _ = 1, 300 do
  for _ = math.maxinteger - 3, math.maxinteger do trips = trips + 1 end
  for _ = math.mininteger + 5, math.mininteger, -2 do trips = trips + 1 end
  for _ = math.maxinteger - 1, math.huge do trips = trips + 1 end
  for _ = 1, 0 / 0 do trips = trips + 1 end
  for x = 0, 1, 0.1 do trips = trips + x end
end
print(trips)
