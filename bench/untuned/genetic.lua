-- A genetic algorithm for the travelling salesman.
local seed = 31
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local CITIES, cities = 60, {}
for i = 1, CITIES do cities[i] = {x = random(1000), y = random(1000)} end

local function measured(tour)
  local length = 0
  for i = 1, CITIES do
    local a, b = cities[tour[i]], cities[tour[i % CITIES + 1]]
    length = length + math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
  end
  return {tour = tour, length = length}
end

local function tournament(population)
  local a, b = population[random(#population)], population[random(#population)]
  return (a.length < b.length and a or b).tour
end

local function breed(mother, father)
  local child, taken, from = {}, {}, random(CITIES)
  for i = from, math.min(from + random(20), CITIES) do
    child[#child + 1], taken[mother[i]] = mother[i], true
  end
  for _, city in ipairs(father) do
    if not taken[city] then child[#child + 1] = city end
  end
  local i, j = random(CITIES), random(CITIES)
  child[i], child[j] = child[j], child[i]
  return child
end

local first, population = {}, {}
for i = 1, CITIES do first[i] = i end
for i = 1, 100 do population[i] = measured(breed(first, first)) end
for _ = 1, 400 do
  table.sort(population, function(a, b) return a.length < b.length end)
  local children = {population[1]}
  for i = 2, #population do
    children[i] = measured(breed(tournament(population), tournament(population)))
  end
  population = children
end
print(("%.2f"):format(population[1].length))
