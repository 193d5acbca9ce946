-- Suggests spellings from a BK-tree, by Levenshtein distance.
local seed = 13
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local function random_word()
  local letters = {}
  for i = 1, 3 + random(6) do letters[i] = string.char(96 + random(12)) end
  return table.concat(letters)
end

local function distance(a, b)
  local previous, current = {}, {}
  for j = 0, #b do previous[j] = j end
  for i = 1, #a do
    current[0] = i
    for j = 1, #b do
      local cost = a:byte(i) == b:byte(j) and 0 or 1
      current[j] = math.min(previous[j] + 1, current[j - 1] + 1, previous[j - 1] + cost)
    end
    previous, current = current, previous
  end
  return previous[#b]
end

local function insert(node, word)
  local d = distance(node.word, word)
  if node.children[d] then return insert(node.children[d], word) end
  if d > 0 then node.children[d] = {word = word, children = {}} end
end

local function suggest(node, word, limit, found)
  local d = distance(node.word, word)
  if d <= limit then found[#found + 1] = node.word end
  for edge, child in pairs(node.children) do
    if math.abs(edge - d) <= limit then suggest(child, word, limit, found) end
  end
  return found
end

local root, total = {word = "abcde", children = {}}, 0
for _ = 1, 3000 do insert(root, random_word()) end
for _ = 1, 60 do total = total + #suggest(root, random_word(), 2, {}) end
print(total)
