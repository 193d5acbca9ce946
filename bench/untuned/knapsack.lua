-- Dynamic programming: the knapsack in a table, and coin change by memoised recursion.
local seed = 23
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local function knapsack(items, capacity)
  local best = {}
  for room = 0, capacity do best[room] = 0 end
  for _, item in ipairs(items) do
    for room = capacity, item.weight, -1 do
      local taken = best[room - item.weight] + item.value
      if taken > best[room] then best[room] = taken end
    end
  end
  return best[capacity]
end

local function fewest_coins(coins, amount, known)
  if amount == 0 then return 0 end
  if not known[amount] then
    local fewest = 1000000
    for _, coin in ipairs(coins) do
      if coin <= amount then fewest = math.min(fewest, 1 + fewest_coins(coins, amount - coin, known)) end
    end
    known[amount] = fewest
  end
  return known[amount]
end

local total = 0
for _ = 1, 40 do
  local items, coins = {}, {}
  for i = 1, 150 do items[i] = {weight = random(200), value = random(500)} end
  for i = 1, 8 do coins[i] = 10 + random(200) end
  total = total + knapsack(items, 4000) + fewest_coins(coins, 8000, {})
end
print(total)
