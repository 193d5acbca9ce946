-- Operator overloading on vectors, a table with default values, and a proxy that counts writes.
local Vector = {}
Vector.__index = Vector
local function vector(x, y) return setmetatable({x = x, y = y}, Vector) end
function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector.__sub(a, b) return vector(a.x - b.x, a.y - b.y) end
function Vector.__mul(a, factor) return vector(a.x * factor, a.y * factor) end
function Vector.__lt(a, b) return a:lengthSquared() < b:lengthSquared() end
function Vector:lengthSquared() return self.x * self.x + self.y * self.y end

local writes, hidden = 0, {farthest = vector(0, 0)}
local observed = setmetatable({}, {
  __index = hidden,
  __newindex = function(_, key, value)
    writes = writes + 1
    hidden[key] = value
  end,
})
local visits = setmetatable({}, {__index = function() return 0 end})
local cellOf = setmetatable({size = 4}, {
  __call = function(self, point) return math.floor(point.x / self.size) end,
})

local anchor, position, velocity = vector(1, 2), vector(50, 0), vector(0, 9)
for _ = 1, 600000 do
  velocity = velocity + (anchor - position) * 0.001
  position = position + velocity * 0.01
  if observed.farthest < position then observed.farthest = position end
  observed.last = position
  local cell = cellOf(position)
  visits[cell] = visits[cell] + 1
end
print(writes, visits[0], string.format("%.3f %.3f", position.x, position.y))
