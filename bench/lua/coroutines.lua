-- Generators that walk a tree, and a round-robin scheduler of tasks that do a little work each turn.
local function build(low, high)
  if low > high then return nil end
  local middle = math.floor((low + high) / 2)
  return {value = middle, left = build(low, middle - 1), right = build(middle + 1, high)}
end

local function walk(node)
  if node then
    walk(node.left)
    coroutine.yield(node.value)
    walk(node.right)
  end
end

local function inOrder(tree) return coroutine.wrap(function() walk(tree) end) end

local function worker(id, turns)
  local state = id
  for _ = 1, turns do
    for step = 1, 20 do state = (state * 31 + step) % 65521 end
    state = state + coroutine.yield(state)
  end
  return state
end

local checksum = 0
local tree = build(1, 20000)
for _ = 1, 100 do
  for value in inOrder(tree) do checksum = (checksum * 3 + value) % 1000000007 end
end

local ready = {}
for id = 1, 100 do
  ready[id] = coroutine.create(worker)
  coroutine.resume(ready[id], id, 3000 + id * 20)
end
while #ready > 0 do
  for i = #ready, 1, -1 do
    local _, value = coroutine.resume(ready[i], i)
    checksum = (checksum + value) % 1000000007
    if coroutine.status(ready[i]) == "dead" then table.remove(ready, i) end
  end
end
print(checksum)
