-- Hooks that are set and cleared from hot code see every event, and the debug library sees and
-- changes the locals of hot frames.
local function double(n)
  local twice = n * 2
  return twice
end
local function viaTailCall(n) return double(n) end

for _, setting in ipairs({{"l"}, {"c"}, {"r"}, {"crl"}, {"", 1}, {"", 7}}) do
  local events, hash, total = 0, 0, 0
  local function hook(event, line)
    events = events + 1
    hash = (hash * 31 + #event + (line or 0) + debug.getinfo(2, "l").currentline) % 1000003
  end
  for i = 1, 6000 do
    if i % 2000 == 1500 then debug.sethook(hook, table.unpack(setting)) end
    total = total + viaTailCall(i) + math.abs(-i)
    if i % 2000 == 1800 then debug.sethook() end
  end
  print(setting[1], events, hash, total)
end

local spins = 0
print(pcall(function()
  while true do
    spins = spins + 1
    if spins == 5000 then debug.sethook(function() debug.sethook() error("budget", 0) end, "", 1000) end
  end
end))
print(spins)

-- The hook is set inside a metamethod, so the loop itself makes no call.
local lines = 0
local trigger = setmetatable({}, {__index = function(_, i)
  if i == 4000 then debug.sethook(function() lines = lines + 1 end, "l") end
  return i
end})
for i = 1, 4100 do
  spins = spins + trigger[i]
end
debug.sethook()
print(lines, spins)

local function meddle(i)
  if i % 1000 ~= 0 then return end
  local name, value = debug.getlocal(2, 1)
  print(name, value, debug.getinfo(2, "l").currentline)
  debug.setlocal(2, 1, value + 0.5)
end
local function accumulate()
  local sum = 0
  for i = 1, 5000 do
    sum = sum + i
    meddle(i)
  end
  return sum
end
print(accumulate())
