-- Breadth-first search with a queue, and Dijkstra's algorithm with a binary heap.
local Heap = {}
Heap.__index = Heap
function Heap.new() return setmetatable({items = {}, size = 0}, Heap) end

function Heap:push(item)
  self.size = self.size + 1
  local items, child = self.items, self.size
  while child > 1 do
    local parent = math.floor(child / 2)
    if items[parent].distance <= item.distance then break end
    items[child], child = items[parent], parent
  end
  items[child] = item
end

function Heap:pop()
  local items, parent = self.items, 1
  local top, last = items[1], items[self.size]
  self.size = self.size - 1
  while parent * 2 <= self.size do
    local child = parent * 2
    if child < self.size and items[child + 1].distance < items[child].distance then
      child = child + 1
    end
    if last.distance <= items[child].distance then break end
    items[parent], parent = items[child], child
  end
  items[parent] = last
  return top
end

local function hops(graph, source)
  local depth, queue, head, total = {[source] = 0}, {source}, 1, 0
  while head <= #queue do
    local node = queue[head]
    head, total = head + 1, total + depth[node]
    for _, edge in ipairs(graph[node]) do
      if not depth[edge.to] then
        depth[edge.to] = depth[node] + 1
        queue[#queue + 1] = edge.to
      end
    end
  end
  return total
end

local function distances(graph, source)
  local best, heap, total = {[source] = 0}, Heap.new(), 0
  heap:push({node = source, distance = 0})
  while heap.size > 0 do
    local nearest = heap:pop()
    if nearest.distance == best[nearest.node] then
      total = total + nearest.distance
      for _, edge in ipairs(graph[nearest.node]) do
        local distance = nearest.distance + edge.weight
        if distance < (best[edge.to] or math.huge) then
          best[edge.to] = distance
          heap:push({node = edge.to, distance = distance})
        end
      end
    end
  end
  return total
end

local graph, nodes, seed = {}, 3000, 11
for node = 1, nodes do
  graph[node] = {}
  for i = 1, 3 + node % 5 do
    seed = seed * 16807 % 2147483647
    graph[node][i] = {to = seed % nodes + 1, weight = seed % 97 + 1}
  end
end

local checksum = 0
for source = 1, 100 do checksum = checksum + hops(graph, source) + distances(graph, source) end
print(checksum)
