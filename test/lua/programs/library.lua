-- The library's paths that the port shortens, and its loops that are traced.
local sum = 0
local function note(value)
  local text = tostring(value)
  for i = 1, #text do sum = (sum * 31 + text:byte(i)) % 1000000007 end
end

-- A table's layout shows in its length and in the order of its integer keys.
local function noteLayout(t)
  note(#t)
  for key in pairs(t) do if math.type(key) then note(key) end end
end
for i = 1, 3000 do
  local t = {}
  for j = 1, i % 19 do t[j] = j end
  if i % 3 == 0 then t[i % 7] = nil end
  if i % 11 == 0 then t[#t + 1] = nil end
  for j = i % 19 + 1, i % 37 do t[j] = j end
  noteLayout(t)
  local made = i % 2 == 0 and {1, 2, 3} or {nil, 2}
  made[#made + 1], made[5], made[9] = i, i, i
  noteLayout(made)
end
print(sum)

local weak = {__mode = "v"}
for i = 1, 3000 do
  local object = setmetatable({}, i % 5 == 0 and weak or nil)
  object.a, object.b = i, {}
  if i % 7 == 0 then object.a = nil end
  object.c = i % 13 ~= 0 and i or nil
  if i % 17 == 0 then object[true] = 1 end
  object.d, object.e, object.f, object.g, object.h, object.j, object.k = 1, 2, 3, 4, 5, 6, 7
  object.b = nil
  local count = 0
  for _, value in pairs(object) do count = count + value end
  note(count)
end
print(sum)

for shift = 0, 3000 do
  for _, n in ipairs {1 << shift % 64, -(1 << shift % 64), math.maxinteger >> shift % 65} do
    note(n .. ("%d|%i|%3d|%x"):format(n, n, n % 100, n))
  end
end
print(sum, math.mininteger, math.maxinteger .. "", ("%d"):format(0))

for i = 1, 3000 do
  local t = {[({0, "n", -1, 3, 40, 2.5})[i % 6 + 1]] = i}
  if i % 5 == 0 then t[next(t)] = nil end
  for j = 1, i % 23 do t[j] = j end
  noteLayout(t)
end
print(sum)

local numbers = {0, -1, 7, math.mininteger, math.maxinteger, 7.0, -0.0, 1 / 0}
math.randomseed(42)
for i = 0, 5000 do
  local a, b, c = numbers[i % 8 + 1], numbers[i // 8 % 8 + 1], numbers[i // 64 % 8 + 1]
  note(math.min(a) .. math.max(a, b) .. " " .. math.min(a, b, c) .. math.max(a, b, c, i))
  note(("x"):rep(i % 43) .. a .. "" .. i)
  note(math.random(100) + math.random(-3, i) + math.random())
end
print(sum, pcall(math.max, 1, {}))

for i = 1, 2000 do
  local line = ("a,]^\0-"):rep(i % 4) .. i
  for _, set in ipairs {"[^,]", "[^]]", "[^^]", "[^\0]", "[^-]", "[^%]]", "[^%d]"} do
    note(line:gsub(set .. "+", "<%0>") .. tostring(line:match(set .. "*(%d)", i % 9)))
  end
end
print(sum)

-- Strings of one character are collected and made again.
for i = 1, 5000 do
  local letter = string.char(i * 7 % 256)
  if i % 50 == 0 then collectgarbage(i % 200 == 0 and "collect" or "step") end
  local set = {[letter] = i}
  note(set[("x" .. letter):sub(2, 2)] + #letter:rep(i % 3) + letter:byte())
end
print(sum)

local function proxy(items)
  return setmetatable({}, {
    __len = function() return #items end,
    __index = function(_, i) return assert(items[i] ~= "bad") and items[i] end,
    __newindex = function(_, i, value) items[i] = value end,
  })
end
for i = 1, 2000 do
  local items = {}
  for j = 1, i % 9 + 1 do items[j] = j % 3 == 0 and j / 2 or j % 3 == 1 and j or ("s"):rep(i % 300) end
  local list = i % 4 == 0 and proxy(items) or items
  table.insert(list, 1, i)
  note(table.remove(list, 2))
  table.move(list, 1, #list, #list + 1)
  if i % 10 == 0 then items[2] = i % 20 == 0 and "bad" or {} end
  local ok, result = pcall(table.concat, list, i % 2 == 0 and ", " or "")
  note(ok and result)
  note(pcall(table.remove, list, 1))
end
print(sum)

for i = 1, 3000 do note(type(({1, "s", {}, print, true, 2.5})[i % 7])) end
print(sum)
