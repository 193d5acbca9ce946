-- An ordered map as a skip list: insertions, removals and range queries.
local seed = 41
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local LEVELS = 8
local SkipList = {}
SkipList.__index = SkipList
function SkipList.new() return setmetatable({head = {next = {}}}, SkipList) end

function SkipList:path_to(key)
  local node, path = self.head, {}
  for level = LEVELS, 1, -1 do
    while node.next[level] and node.next[level].key < key do node = node.next[level] end
    path[level] = node
  end
  return path, node.next[1]
end

function SkipList:toggle(key)
  local path, node = self:path_to(key)
  if node and node.key == key then
    for level = 1, node.height do path[level].next[level] = node.next[level] end
    return
  end
  node = {key = key, height = 1, next = {}}
  while node.height < LEVELS and random(4) == 1 do node.height = node.height + 1 end
  for level = 1, node.height do
    node.next[level], path[level].next[level] = path[level].next[level], node
  end
end

function SkipList:range(low, high)
  local _, node = self:path_to(low)
  return function()
    if not node or node.key > high then return nil end
    local key = node.key
    node = node.next[1]
    return key
  end
end

local list, sum = SkipList.new(), 0
for _ = 1, 120000 do
  list:toggle(random(5000))
  local low = random(5000)
  for key in list:range(low, low + 30) do sum = sum + key end
end
print(sum)
