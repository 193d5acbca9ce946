-- Tables are resized and aliased, and methods, metatables and globals redefined, in hot loops.
local function shuffle(a, b)
  local sum = 0
  for i = 1, 2000 do
    a.x, a[1] = i, i
    b.x, b[1] = -1, 0.5
    sum = sum + a.x + a[1]
  end
  return sum
end
local same = {0, x = 0}
print(shuffle({0, x = 0}, {0, x = 0}), shuffle(same, same))

local growing, sum = {field = 1, 1}, 0
for i = 1, 5000 do
  sum = sum + growing.field + growing[1]
  growing[#growing + 1] = i
  if i % 7 == 0 then growing["key" .. i] = i end
  growing.field, growing[1] = growing.field + 1, growing[1] + 2
end
print(sum, #growing)

local Base = {}
Base.__index = Base
function Base:value() return 1 end
local Derived = setmetatable({}, Base)
Derived.__index = Derived
local object = setmetatable({}, Derived)
function Weight() return 1 end
local changes = {
  function() function Base:value() return 2 end end,
  function() function Derived:value() return 3 end end,
  function() function object:value() return 4 end end,
  function() object.value = nil end,
  function() setmetatable(object, Base) end,
  function() Base.__index = function() return function() return 5 end end end,
  function() Base.__newindex = function(_, _, n) sum = sum + (n or 0.5) end end,
  function() function Weight() return 0.5 end end,
  function() for i = 1, 300 do _G["filler" .. i] = i end end,
  function() math.abs = function() return 0 end end,
  function() getmetatable("").__index = {len = function() return 9 end} end,
}
for i = 1, 1000 * #changes + 999 do
  sum = sum + object:value() * Weight() + math.abs(-i) + ("abc"):len()
  object.scratch = 1
  object.scratch = nil
  if i % 1000 == 0 then
    print(sum)
    changes[i // 1000]()
  end
end
print(sum)

for round = 1, 50 do
  local set = {}
  for i = 1, 100 do set[i], set["k" .. i], set[i + 0.5] = i, i, round end
  for key, value in pairs(set) do
    sum = sum + value
    set[key] = value % 2 == 0 and value + 1 or nil
  end
  for _, value in next, set do sum = sum + value end
end
print(sum)
