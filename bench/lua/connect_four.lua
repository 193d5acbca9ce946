-- Connect Four plays itself, by negamax with alpha-beta pruning.
local WIDTH, HEIGHT = 7, 6
local ORDER = {4, 3, 5, 2, 6, 1, 7}
local DIRECTIONS = {{1, 0}, {0, 1}, {1, 1}, {1, -1}}
local columns, nodes = {}, 0
for x = 1, WIDTH do columns[x] = {} end

local function run_length(x, y, dx, dy, player)
  local length = 0
  x, y = x + dx, y + dy
  while columns[x] and columns[x][y] == player do
    length, x, y = length + 1, x + dx, y + dy
  end
  return length
end

local function worth(x, y, player)
  local total = 0
  for _, d in ipairs(DIRECTIONS) do
    local length = run_length(x, y, d[1], d[2], player) + run_length(x, y, -d[1], -d[2], player)
    if length >= 3 then return 1000 end
    total = total + length * length
  end
  return total
end

local function search(player, depth, alpha, beta)
  nodes = nodes + 1
  local best
  for _, x in ipairs(ORDER) do
    local column = columns[x]
    if #column < HEIGHT then
      column[#column + 1] = player
      local score = worth(x, #column, player)
      if score < 1000 and depth > 1 then
        score = score - search(-player, depth - 1, score - beta, score - alpha)
      end
      column[#column] = nil
      if score > alpha then alpha, best = score, x end
      if alpha >= beta then break end
    end
  end
  return alpha, best
end

local player, moves = 1, {}
for _ = 1, 16 do
  local _, x = search(player, 8, -10000, 10000)
  table.insert(columns[x], player)
  moves[#moves + 1], player = x, -player
end
print(table.concat(moves), nodes)
