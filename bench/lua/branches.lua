-- Branches that depend on the data: Collatz chains, a random walk with rules, and binary search.
seed = 2024
function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

function collatzLength(n)
  local length = 1
  while n > 1 do
    if n % 2 == 0 then n = math.floor(n / 2) else n = 3 * n + 1 end
    length = length + 1
  end
  return length
end

function search(sorted, wanted)
  local low, high = 1, #sorted
  while low <= high do
    local middle = math.floor((low + high) / 2)
    if sorted[middle] == wanted then return middle end
    if sorted[middle] < wanted then low = middle + 1 else high = middle - 1 end
  end
  return 0
end

local longest = 0
for n = 1, 50000 do longest = math.max(longest, collatzLength(n)) end

local x, y, gold, health = 0, 0, 0, 100
for _ = 1, 2500000 do
  local roll = random(100)
  if roll < 25 then x = x + 1 elseif roll < 50 then x = x - 1
  elseif roll < 70 then y = y + 1 elseif roll < 90 then y = y - 1
  else gold = gold + roll end
  if (x + y) % 3 == 0 then health = health - 1 end
  if roll % 7 == 0 and gold > 10 then gold, health = gold - 10, health + 2 end
  if health <= 0 then health, x, y = 100, 0, 0 end
end

local sorted, found = {}, 0
for i = 1, 5000 do sorted[i] = i * 3 end
for _ = 1, 150000 do found = found + search(sorted, random(15000)) end
print(longest, x, y, gold, health, found)
