-- Builds Huffman codes for generated text, then encodes and decodes it.
local seed = 19
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local function build_tree(text)
  local counts, nodes = {}, {}
  for i = 1, #text do
    local letter = text:sub(i, i)
    counts[letter] = (counts[letter] or 0) + 1
  end
  for letter, count in pairs(counts) do
    nodes[#nodes + 1] = {letter = letter, weight = count + letter:byte() / 1e6}
  end
  while #nodes > 1 do
    table.sort(nodes, function(a, b) return a.weight > b.weight end)
    local left, right = table.remove(nodes), table.remove(nodes)
    table.insert(nodes, {left = left, right = right, weight = left.weight + right.weight})
  end
  return nodes[1]
end

local function assign(node, prefix, codes)
  if node.letter then
    codes[node.letter] = prefix
  else
    assign(node.left, prefix .. "0", codes)
    assign(node.right, prefix .. "1", codes)
  end
  return codes
end

local total = 0
for _ = 1, 25 do
  local letters = {}
  for i = 1, 30000 do letters[i] = string.char(64 + random(random(50))) end
  local text = table.concat(letters)
  local root = build_tree(text)
  local codes, pieces = assign(root, "", {}), {}
  for i = 1, #text do pieces[i] = codes[text:sub(i, i)] end
  local bits, node, out = table.concat(pieces), root, {}
  for i = 1, #bits do
    node = bits:byte(i) == 48 and node.left or node.right
    if node.letter then out[#out + 1], node = node.letter, root end
  end
  assert(table.concat(out) == text)
  total = total + #bits
end
print(total)
