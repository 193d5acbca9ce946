-- The stack overflows, grows and shrinks under hot code.
local depth = 0
local function runaway(n)
  depth = n
  return runaway(n + 1) + 1
end
for _ = 1, 2 do
  print(pcall(runaway, 1))
  print(depth)
end
print(coroutine.wrap(function() return pcall(runaway, 1) end)())

local nested = setmetatable({}, {__index = function(self, n) depth = n; return self[n + 1] + 1 end})
for _ = 1, 30 do pcall(function() return nested[1] end) end
print(depth, pcall(function() return nested[1] end))

local function descend(n)
  if n == 0 then return 0 end
  local a, b = n, n * 0.5
  return descend(n - 1) + a - b
end

-- Each coroutine starts with a small stack, which moves while locals and an open upvalue are live.
for round = 1, 20 do
  print(coroutine.wrap(function()
    local sum, captured = 0, 0
    local function bump() captured = captured + 1 end
    for i = 1, 600 do
      local before = i * round
      sum = sum + descend(i % 200 == 0 and i * round // 4 or 2) + before + captured
      bump()
      if i % 250 == 0 then collectgarbage() end
    end
    return sum, captured
  end)())
end

local function spread(n, ...)
  if n == 0 then return select("#", ...) end
  return spread(n - 1, n, ...)
end
local function countDown(n) if n == 0 then return "done" end return countDown(n - 1) end
print(spread(600), countDown(300000))
