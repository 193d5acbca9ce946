-- k-means clustering of points in eight dimensions.
local seed = 21
local function random()
  seed = seed * 16807 % 2147483647
  return seed / 2147483647
end

local function vector(fill)
  local result = {}
  for i = 1, 8 do result[i] = fill(i) end
  return result
end

local function distance(a, b)
  local sum = 0
  for i = 1, #a do sum = sum + (a[i] - b[i]) ^ 2 end
  return math.sqrt(sum)
end

local function nearest(point, centres)
  local best, least = nil, math.huge
  for index, centre in ipairs(centres) do
    local d = distance(point, centre)
    if d < least then best, least = index, d end
  end
  return best, least
end

local points, centres, error = {}, {}, 0
for i = 1, 5000 do points[i] = vector(random) end
for i = 1, 16 do centres[i] = points[i] end
for _ = 1, 50 do
  local members = {}
  for i = 1, #centres do members[i] = {} end
  error = 0
  for _, point in ipairs(points) do
    local index, d = nearest(point, centres)
    table.insert(members[index], point)
    error = error + d
  end
  for index, group in ipairs(members) do
    centres[index] = vector(function(axis)
      local sum = 0
      for _, point in ipairs(group) do sum = sum + point[axis] end
      return sum / #group
    end)
  end
end
print(("%.4f"):format(error))
