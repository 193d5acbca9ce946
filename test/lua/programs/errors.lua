-- Errors raised in hot code carry the right line, variable name and traceback.
local function late(name, body)
  local reached
  print(name, pcall(function()
    for i = 1, 5000 do
      reached = i
      body(i, i == 4000)
    end
  end))
  print(reached)
end

local point = {x = 1}
late("arithmetic", function(i, now) local n = now and {} or i; return n + 1 end)
late("index", function(_, now) local t = not now and point or nil; return t.x end)
late("call", function(i, now) local f = now and i or math.abs; return f(i) + 1 end)
late("compare", function(i, now) return i < (now and "x" or 7) end)
late("concatenate", function(i, now) return i .. (now or "x") end)
late("divide", function(i) return i // (4000 - i) end)
late("modulo", function(i) return i % (4000 - i) end)
late("bitwise", function(i, now) return i | (now and 0.5 or 2.0) end)
late("for step", function(i) for _ = 1, 2, 4000 - i do end end)
late("argument", function(i, now) return math.floor(now and "x" or i) + 1 end)
late("nan key", function(i, now) point[now and 0 / 0 or 1] = i end)
late("level two", function(_, now) if now then error("blame the caller", 2) end end)

local function inner(i)
  if i % 1500 == 0 then error("at " .. i) end
  return i
end
local function outer(i) return inner(i) + 1 end
local total = 0
for i = 1, 5000 do
  local ok, result = xpcall(outer, debug.traceback, i)
  if ok then total = total + result else print(result) end
end

local closed = 0
local resource = setmetatable({}, {__close = function(_, err) closed = closed + (err or 1) end})
for i = 1, 20000 do
  total = total + select(2, pcall(function()
    local _ <close> = resource
    if i % 3 == 0 then error(i) end
    return 1
  end))
end
print(total, closed)
