-- What Lua 5.5 does differently: its loops, its arrays, named varargs and declared globals.
global <const> assert, math, next, pairs, print, rawlen, select, table, tonumber
global total
total = 0
local rounds = 3000

local function mix(value) total = (total * 31 + math.floor(value)) % 1000003 end

local function indexed(...args) return args[1] + args[args.n] + select("#", ...) end
local function changed(...args)
  args[2] = args.n
  return ...
end

local keyed = {10, 20, 30, a = 1, b = 2, [2.5] = 3}
for i = 1, rounds do
  -- The loop's own variable holds its position, even when no code can see it.
  for _ = 0.5, 9 do end
  for _ in pairs(keyed) do end
  local sum = 0
  for _, value in next, keyed do sum = sum + value end
  mix(sum)

  local array = i % 3 == 0 and table.create(8) or {i, i + 0.5, true}
  for j = 1, i % 11 do array[#array + 1] = j % 2 == 0 and j or j + 0.25 end
  array[#array] = nil
  mix(#array + rawlen(array) + (tonumber(array[#array]) or 0))

  mix(indexed(i, 2, 3) + indexed(i))
  mix(select(2, changed(i, 0, 0)))
end
assert(indexed(1, 2, 3) == 7 and select(2, changed(0, 0, 0)) == 3)
print(total)
