-- Variable arguments: select, packing, unpacking and forwarding through an event emitter.
local unpack = table.unpack or unpack

local function sum(...)
  local total = 0
  for i = 1, select("#", ...) do total = total + select(i, ...) end
  return total
end

local function bounds(...)
  local low, high = math.huge, -math.huge
  for _, value in ipairs({...}) do low, high = math.min(low, value), math.max(high, value) end
  return low, high
end

local function bind(f, first) return function(...) return f(first, ...) end end

local listeners = {}
local function on(event, listener)
  listeners[event] = listeners[event] or {}
  table.insert(listeners[event], listener)
end
local function emit(event, ...)
  for _, listener in ipairs(listeners[event]) do listener(...) end
end

local checksum = 0
local sumFromTen = bind(sum, 10)
on("move", function(x, y) checksum = checksum + x - y end)
on("move", function(...) checksum = checksum + sumFromTen(...) end)
on("sample", function(...) checksum = checksum + sum(bounds(...)) end)

local readings = {3, 14, 15, 92, 65}
for i = 1, 800000 do
  emit("move", i % 100, i % 7)
  if i % 2 == 0 then emit("sample", i % 50, unpack(readings)) end
end
print(checksum)
