-- Learns a Markov chain of word pairs, and writes text from it.
local seed = 29
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local vocabulary, corpus = {}, {}
for i = 1, 300 do vocabulary[i] = string.char(96 + random(26), 96 + random(26), 96 + random(26)) end
for i = 1, 40000 do corpus[i] = vocabulary[random(random(#vocabulary))] end
local text = table.concat(corpus, " ")

local size = 0
for _ = 1, 20 do
  local followers, first, second = {}, "", ""
  for word in text:gmatch("%w+") do
    local key = first .. " " .. second
    followers[key] = followers[key] or {}
    table.insert(followers[key], word)
    first, second = second, word
  end
  local out = {}
  first, second = "", ""
  for i = 1, 20000 do
    local choices = followers[first .. " " .. second] or followers[" "]
    out[i] = choices[random(#choices)]
    first, second = second, out[i]
  end
  size = size + #table.concat(out, " ") + out[#out]:byte()
end
print(size)
