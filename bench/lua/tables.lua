-- pairs and ipairs: counting words, grouping, copying, merging and sets.
local function copy(value)
  if type(value) ~= "table" then return value end
  local result = {}
  for key, item in pairs(value) do result[key] = copy(item) end
  return result
end

local function size(set)
  local count = 0
  for _ in pairs(set) do count = count + 1 end
  return count
end

local function intersect(a, b)
  local both = {}
  for key in pairs(a) do
    if b[key] then both[key] = true end
  end
  return both
end

local words, seed = {}, 5
for i = 1, 4000 do
  seed = seed * 16807 % 2147483647
  words[i] = "w" .. seed % 37 * (seed % 41)
end
local defaults = {width = 80, colours = {text = 1, background = 2}, tabs = {4, 8, 12}, wrap = true}

local checksum = 0
for round = 1, 1000 do
  local counts, byLength, recent = {}, {}, {}
  for i, word in ipairs(words) do
    counts[word] = (counts[word] or 0) + 1
    if i % 13 == round % 13 then recent[word] = true end
  end
  for word, count in pairs(counts) do
    byLength[#word] = byLength[#word] or {}
    table.insert(byLength[#word], count)
  end
  for length, group in pairs(byLength) do
    for _, count in ipairs(group) do checksum = checksum + length * count end
  end
  checksum = checksum + size(intersect(counts, recent))
  for width = 1, 100 do
    local settings = copy(defaults)
    settings.width = width
    checksum = checksum + size(settings) + settings.tabs[2]
  end
end
print(checksum)
