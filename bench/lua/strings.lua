-- Word wrapping, run-length coding, a Caesar cipher and edit distance.
local words = {"lorem", "ipsum", "dolor", "sit", "aaammmet", "consectetur", "adipiscing", "elit"}

local function sentence(length, seed)
  local parts = {}
  for i = 1, length do
    seed = seed * 16807 % 2147483647
    parts[i] = words[seed % #words + 1]
  end
  return table.concat(parts, " ")
end

local function wrap(text, width)
  local lines, start, lastSpace = {}, 1, nil
  for i = 1, #text do
    if text:sub(i, i) == " " then lastSpace = i end
    if i - start >= width and lastSpace then
      table.insert(lines, text:sub(start, lastSpace - 1))
      start, lastSpace = lastSpace + 1, nil
    end
  end
  table.insert(lines, text:sub(start))
  return lines
end

local function runLength(text)
  local out, i = {}, 1
  while i <= #text do
    local char, run = text:sub(i, i), 1
    while text:sub(i + run, i + run) == char do run = run + 1 end
    out[#out + 1] = run > 1 and run .. char or char
    i = i + run
  end
  return table.concat(out)
end

local function caesar(text, shift)
  local out = {}
  for i = 1, #text do
    local byte = text:byte(i)
    if byte >= 97 and byte <= 122 then byte = (byte - 97 + shift) % 26 + 97 end
    out[i] = string.char(byte)
  end
  return table.concat(out)
end

local function editDistance(a, b)
  local previous = {}
  for j = 0, #b do previous[j] = j end
  for i = 1, #a do
    local current = {[0] = i}
    for j = 1, #b do
      local cost = a:byte(i) == b:byte(j) and 0 or 1
      current[j] = math.min(previous[j] + 1, current[j - 1] + 1, previous[j - 1] + cost)
    end
    previous = current
  end
  return previous[#b]
end

local checksum = 0
for round = 1, 600 do
  local text = sentence(300, round)
  local lines = wrap(text, 60)
  checksum = checksum + #lines + #runLength(text) + caesar(text, round % 26):byte(round)
  checksum = checksum + editDistance(lines[1], lines[2])
end
print(checksum)
