-- Method calls on a shuffled mix of classes, with inheritance and calls to the parent.
local function class(parent)
  local new = setmetatable({}, {__index = parent})
  new.__index = new
  function new.new(...)
    local self = setmetatable({}, new)
    self:init(...)
    return self
  end
  return new
end

local Shape = class()
function Shape:init(x) self.x = x end
function Shape:move(dx) self.x = (self.x + dx) % 1000 end
function Shape:cost() return self:area() * 2 + self:perimeter() end

local Circle = class(Shape)
function Circle:init(x, radius) Shape.init(self, x); self.radius = radius end
function Circle:area() return math.pi * self.radius * self.radius end
function Circle:perimeter() return 2 * math.pi * self.radius end

local Rectangle = class(Shape)
function Rectangle:init(x, width, height)
  Shape.init(self, x)
  self.width, self.height = width, height
end
function Rectangle:area() return self.width * self.height end
function Rectangle:perimeter() return 2 * (self.width + self.height) end

local Square = class(Rectangle)
function Square:init(x, side) Rectangle.init(self, x, side, side) end
function Square:cost() return Rectangle.cost(self) - 1 end

local Triangle = class(Shape)
function Triangle:init(x, base, height)
  Shape.init(self, x)
  self.base, self.height = base, height
end
function Triangle:area() return self.base * self.height / 2 end
function Triangle:perimeter()
  return self.base + self.height + math.sqrt(self.base * self.base + self.height * self.height)
end

local kinds, shapes, seed = {Circle, Rectangle, Square, Triangle}, {}, 99
for i = 1, 2000 do
  seed = seed * 16807 % 2147483647
  shapes[i] = kinds[seed % 4 + 1].new(i, seed % 13 + 1, seed % 7 + 1)
end

local total = 0
for step = 1, 1400 do
  for _, shape in ipairs(shapes) do
    shape:move(step)
    if shape.x < 900 then total = total + shape:cost() end
  end
end
print(string.format("%.0f", total))
