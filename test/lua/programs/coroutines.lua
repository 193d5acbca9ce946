-- Yields from hot loops, through pcall, metamethods and iterators; errors and closing.
local numbers = coroutine.wrap(function()
  for i = 1, math.maxinteger do
    local sum = 0
    for j = 1, i % 5 do sum = sum + j end
    coroutine.yield(sum + i)
  end
end)
local total = 0
for _ = 1, 20000 do total = total + numbers() end
print(total)

local pausing = setmetatable({}, {
  __index = function(_, key) return coroutine.yield(key) end,
  __add = function(_, n) return coroutine.yield(n) + 1 end,
  __lt = function() return coroutine.yield(0) % 2 == 0 end,
  __concat = function() return coroutine.yield(1) end,
})
local function steps(limit, i)
  if i < limit then return i + 1, coroutine.yield(i) end
end
local thread = coroutine.create(function()
  local sum = 0
  for i, reply in steps, 3000, 0 do
    local _, value = pcall(function() return pausing[i] + (pausing + i) end)
    sum = sum + value + reply + (pausing < pausing and 1 or 0) + ("x" .. pausing)
  end
  error({sum = sum})
end)
local replies, ok, value = 0, true, nil
while ok do
  replies = replies + 1
  ok, value = coroutine.resume(thread, replies)
end
print(replies, value.sum, coroutine.status(thread))

-- Many coroutines share one loop, and so its traces; some are abandoned and some closed.
local closed, pool = 0, {}
local function count(step)
  local _ <close> = setmetatable({}, {__close = function() closed = closed + 1 end})
  local n = 0
  while true do n = n + step + coroutine.yield(n) end
end
for i = 1, 20000 do
  local slot = i % 17 + 1
  if not pool[slot] or i % 101 == 0 then
    if pool[slot] and i % 2 == 0 then coroutine.close(pool[slot]) end
    pool[slot] = coroutine.create(count)
  end
  total = total + select(2, coroutine.resume(pool[slot], i % 3 == 0 and 0.5 or 1))
end
print(total, closed)
