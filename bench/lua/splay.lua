-- Churns a large splay tree whose nodes carry payloads: pointer chasing and long-lived garbage.
local seed = 1

local function random()
  seed = seed * 16807 % 2147483647
  return seed
end

local function Node(key, value)
  return { key = key, value = value, left = false, right = false }
end

local SplayTree = {}
SplayTree.__index = SplayTree

-- Top-down splaying: brings the key, or a neighbour of it, to the root.
function SplayTree:splay(key)
  local header = Node(0, false)
  local smaller, larger = header, header
  local node = self.root
  while key ~= node.key do
    if key < node.key then
      local child = node.left
      if child and key < child.key then
        node.left = child.right
        child.right = node
        node = child
      end
      if not node.left then break end
      larger.left = node
      larger = node
      node = node.left
    else
      local child = node.right
      if child and key > child.key then
        node.right = child.left
        child.left = node
        node = child
      end
      if not node.right then break end
      smaller.right = node
      smaller = node
      node = node.right
    end
  end
  smaller.right = node.left
  larger.left = node.right
  node.left = header.right
  node.right = header.left
  self.root = node
end

-- The generator never repeats itself here, so the key is new.
function SplayTree:insert(key, value)
  local node = Node(key, value)
  if self.root then
    self:splay(key)
    local root = self.root
    if key < root.key then
      node.left = root.left
      node.right = root
      root.left = false
    else
      node.right = root.right
      node.left = root
      root.right = false
    end
  end
  self.root = node
end

function SplayTree:remove_nearest(key)
  self:splay(key)
  local removed = self.root
  if not removed.left then
    self.root = removed.right
  else
    self.root = removed.left
    self:splay(removed.key)
    self.root.right = removed.right
  end
  return removed.value
end

local function payload(depth, key)
  if depth == 0 then return { key, key + 1, key + 2, key + 3 } end
  return { payload(depth - 1, key), payload(depth - 1, key + depth) }
end

local function main(size, changes)
  local tree = setmetatable({ root = false }, SplayTree)
  local checksum = 0
  for i = 1, size + changes do
    local key = random()
    tree:insert(key, payload(2, key))
    if i > size then
      checksum = (checksum * 31 + tree:remove_nearest(random())[2][1][4]) % 1000000007
    end
  end
  print(checksum)
end

main(8000, 90000)
