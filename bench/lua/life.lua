-- Conway's Game of Life on a torus, with its state in globals.
WIDTH, HEIGHT = 64, 48

function newGrid()
  local grid = {}
  for y = 1, HEIGHT do
    grid[y] = {}
    for x = 1, WIDTH do grid[y][x] = false end
  end
  return grid
end

function neighbours(x, y)
  local count = 0
  for dy = -1, 1 do
    for dx = -1, 1 do
      if (dx ~= 0 or dy ~= 0) and world[(y + dy - 1) % HEIGHT + 1][(x + dx - 1) % WIDTH + 1] then
        count = count + 1
      end
    end
  end
  return count
end

function step()
  local following = newGrid()
  for y = 1, HEIGHT do
    for x = 1, WIDTH do
      local count = neighbours(x, y)
      following[y][x] = count == 3 or (count == 2 and world[y][x])
      if following[y][x] then lives = lives + 1 end
    end
  end
  world = following
end

world, lives = newGrid(), 0
local seed = 3
for _ = 1, 1200 do
  seed = seed * 16807 % 2147483647
  world[seed % HEIGHT + 1][math.floor(seed / 1000) % WIDTH + 1] = true
end
for _ = 1, 450 do step() end
print(lives)
