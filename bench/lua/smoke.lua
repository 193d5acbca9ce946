-- A two-dimensional fluid solver: diffusion by relaxation, then advection.
local N = 96
local function index(x, y) return x + (N + 2) * y + 1 end
local function clamp(value, low, high) return math.min(math.max(value, low), high) end

local function field(fill)
  local values = {}
  for y = 0, N + 1 do
    for x = 0, N + 1 do values[index(x, y)] = fill(x, y) end
  end
  return values
end

local function diffuse(to, from, rate)
  for _ = 1, 6 do
    for y = 1, N do
      for x = 1, N do
        local around = to[index(x - 1, y)] + to[index(x + 1, y)]
          + to[index(x, y - 1)] + to[index(x, y + 1)]
        to[index(x, y)] = (from[index(x, y)] + rate * around) / (1 + 4 * rate)
      end
    end
  end
end

local function advect(to, from, u, v)
  for y = 1, N do
    for x = 1, N do
      local at = index(x, y)
      local sx, sy = clamp(x - u[at], 0.5, N + 0.5), clamp(y - v[at], 0.5, N + 0.5)
      local x0, y0 = math.floor(sx), math.floor(sy)
      local s, t = sx - x0, sy - y0
      to[at] = (1 - s) * ((1 - t) * from[index(x0, y0)] + t * from[index(x0, y0 + 1)])
        + s * ((1 - t) * from[index(x0 + 1, y0)] + t * from[index(x0 + 1, y0 + 1)])
    end
  end
end

local u = field(function(_, y) return math.sin(y / 9) end)
local v = field(function(x) return math.cos(x / 7) end)
local density = field(function(x, y) return x * y % 7 / 7 end)
local scratch = field(function() return 0.0 end)
for _ = 1, 50 do
  diffuse(scratch, density, 0.1)
  advect(density, scratch, u, v)
end
print(("%.6f"):format(density[index(40, 50)]))
