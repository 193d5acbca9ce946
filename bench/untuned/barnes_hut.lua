-- Gravity between many bodies, approximated with a quadtree.
local seed = 6
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local function new_cell(x, y, size) return {x = x, y = y, size = size, mass = 0, mx = 0, my = 0} end

local function add(cell, body)
  local function descend(other)
    local right, up = other.x > cell.x and 1 or 0, other.y > cell.y and 1 or 0
    local index, half = 1 + right + 2 * up, cell.size / 2
    cell[index] = cell[index] or new_cell(cell.x + (right - 0.5) * half, cell.y + (up - 0.5) * half, half)
    add(cell[index], other)
  end
  if cell.mass == 0 then
    cell.body = body
  else
    if cell.body then descend(cell.body) end
    cell.body = nil
    descend(body)
  end
  cell.mass, cell.mx, cell.my = cell.mass + 1, cell.mx + body.x, cell.my + body.y
end

local function pull(cell, body)
  if cell.body == body then return 0, 0 end
  local dx, dy = cell.mx / cell.mass - body.x, cell.my / cell.mass - body.y
  local distance = math.sqrt(dx * dx + dy * dy + 1)
  if cell.body or cell.size / distance < 0.7 then
    local force = cell.mass / (distance * distance * distance)
    return dx * force, dy * force
  end
  local fx, fy = 0, 0
  for i = 1, 4 do
    if cell[i] then
      local x, y = pull(cell[i], body)
      fx, fy = fx + x, fy + y
    end
  end
  return fx, fy
end

local bodies = {}
for i = 1, 1500 do bodies[i] = {x = random(999983) / 1000, y = random(999983) / 1000, vx = 0, vy = 0} end
for _ = 1, 25 do
  local root = new_cell(500, 500, 4000)
  for _, body in ipairs(bodies) do add(root, body) end
  for _, body in ipairs(bodies) do
    local fx, fy = pull(root, body)
    body.vx, body.vy = body.vx + fx, body.vy + fy
  end
  for _, body in ipairs(bodies) do body.x, body.y = body.x + body.vx, body.y + body.vy end
end
print(("%.4f"):format(bodies[1].x))
