-- The sun and the four outer planets, stepped through time: float arithmetic on fields.
local sqrt = math.sqrt
local solar_mass = 4 * math.pi * math.pi
local days_per_year = 365.24

local function Body(x, y, z, vx, vy, vz, mass)
  return {
    x = x, y = y, z = z,
    vx = vx * days_per_year, vy = vy * days_per_year, vz = vz * days_per_year,
    mass = mass * solar_mass,
  }
end

local function solar_system()
  local sun = Body(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0)
  local bodies = {
    sun,
    Body(4.841431442, -1.160320044, -0.103622044, 1.660077e-3, 7.699011e-3, -6.90460e-5, 9.54792e-4),
    Body(8.343366718, 4.124798564, -0.403523417, -2.767425e-3, 4.998528e-3, 2.30417e-5, 2.85886e-4),
    Body(12.89436956, -15.11115140, -0.223307579, 2.964601e-3, 2.378472e-3, -2.96590e-5, 4.36624e-5),
    Body(15.37969711, -25.91931461, 0.179258773, 2.680678e-3, 1.628242e-3, -9.51592e-5, 5.15139e-5),
  }
  for i = 2, #bodies do
    local planet = bodies[i]
    sun.vx = sun.vx - planet.vx * planet.mass / solar_mass
    sun.vy = sun.vy - planet.vy * planet.mass / solar_mass
    sun.vz = sun.vz - planet.vz * planet.mass / solar_mass
  end
  return bodies
end

local function energy(bodies)
  local total = 0.0
  for i = 1, #bodies do
    local a = bodies[i]
    total = total + 0.5 * a.mass * (a.vx * a.vx + a.vy * a.vy + a.vz * a.vz)
    for j = i + 1, #bodies do
      local b = bodies[j]
      local dx, dy, dz = a.x - b.x, a.y - b.y, a.z - b.z
      total = total - a.mass * b.mass / sqrt(dx * dx + dy * dy + dz * dz)
    end
  end
  return total
end

local function advance(bodies, dt)
  for i = 1, #bodies do
    local a = bodies[i]
    for j = i + 1, #bodies do
      local b = bodies[j]
      local dx, dy, dz = a.x - b.x, a.y - b.y, a.z - b.z
      local squared = dx * dx + dy * dy + dz * dz
      local scale = dt / (squared * sqrt(squared))
      local pull = b.mass * scale
      a.vx = a.vx - dx * pull
      a.vy = a.vy - dy * pull
      a.vz = a.vz - dz * pull
      pull = a.mass * scale
      b.vx = b.vx + dx * pull
      b.vy = b.vy + dy * pull
      b.vz = b.vz + dz * pull
    end
    a.x = a.x + dt * a.vx
    a.y = a.y + dt * a.vy
    a.z = a.z + dt * a.vz
  end
end

local function main(steps)
  local bodies = solar_system()
  print(string.format("%.9f", energy(bodies)))
  for _ = 1, steps do advance(bodies, 0.01) end
  print(string.format("%.9f", energy(bodies)))
end

main(800000)
