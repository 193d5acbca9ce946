-- Builds mazes with Kruskal's algorithm and union-find, and walks them depth first.
local SIZE = 100
local seed = 2
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local function find(cell)
  if cell.parent ~= cell then cell.parent = find(cell.parent) end
  return cell.parent
end

local function union(a, b)
  a, b = find(a), find(b)
  if a == b then return false end
  if a.rank < b.rank then a, b = b, a end
  b.parent = a
  if a.rank == b.rank then a.rank = a.rank + 1 end
  return true
end

local function farthest(cell, from)
  local longest = 0
  for _, neighbour in ipairs(cell.doors) do
    if neighbour ~= from then longest = math.max(longest, 1 + farthest(neighbour, cell)) end
  end
  return longest
end

local total = 0
for _ = 1, 40 do
  local cells, walls = {}, {}
  for i = 1, SIZE * SIZE do
    local cell = {rank = 0, doors = {}}
    cell.parent, cells[i] = cell, cell
    if i % SIZE ~= 1 then walls[#walls + 1] = {cell, cells[i - 1]} end
    if i > SIZE then walls[#walls + 1] = {cell, cells[i - SIZE]} end
  end
  for i = #walls, 1, -1 do
    local pick = random(i)
    local a, b = walls[pick][1], walls[pick][2]
    walls[pick] = walls[i]
    if union(a, b) then
      table.insert(a.doors, b)
      table.insert(b.doors, a)
    end
  end
  total = total + farthest(cells[1])
end
print(total)
