-- Blurs an image, finds its edges and takes a histogram.
local WIDTH, HEIGHT = 240, 180
local Image = {}
Image.__index = Image

function Image.new(pixel)
  local rows = {}
  for y = 1, HEIGHT do
    rows[y] = {}
    for x = 1, WIDTH do rows[y][x] = pixel(x, y) end
  end
  return setmetatable({rows = rows}, Image)
end

function Image:at(x, y)
  local row = self.rows[y]
  return row and row[x] or 0
end

function Image:convolve(kernel, divisor)
  return Image.new(function(x, y)
    local sum = 0
    for dy = -1, 1 do
      for dx = -1, 1 do sum = sum + kernel[dy + 2][dx + 2] * self:at(x + dx, y + dy) end
    end
    return math.min(255, math.floor(math.abs(sum) / divisor))
  end)
end

local histogram = {}
for frame = 1, 12 do
  local image = Image.new(function(x, y) return (x * x + y * frame * 3) % 256 end)
  local edges = image:convolve({{1, 2, 1}, {2, 4, 2}, {1, 2, 1}}, 16)
    :convolve({{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}}, 1)
  for _, row in ipairs(edges.rows) do
    for _, value in ipairs(row) do histogram[value] = (histogram[value] or 0) + 1 end
  end
end
print(histogram[0], histogram[100], histogram[255])
