-- LZW compression and expansion of generated text.
local function compress(text)
  local codes, size, out, word = {}, 256, {}, ""
  for i = 0, 255 do codes[string.char(i)] = i end
  for i = 1, #text do
    local letter = text:sub(i, i)
    if codes[word .. letter] then
      word = word .. letter
    else
      out[#out + 1] = codes[word]
      codes[word .. letter], size, word = size, size + 1, letter
    end
  end
  out[#out + 1] = codes[word]
  return out
end

local function expand(codes)
  local words, size = {}, 256
  for i = 0, 255 do words[i] = string.char(i) end
  local last = words[codes[1]]
  local out = {last}
  for i = 2, #codes do
    local word = words[codes[i]] or last .. last:sub(1, 1)
    out[#out + 1] = word
    words[size], size, last = last .. word:sub(1, 1), size + 1, word
  end
  return table.concat(out)
end

local vocabulary = {"the", "quick", "brown", "fox", "jumps", "over", "a", "lazy", "dog", "again"}
local seed, total = 9, 0
for _ = 1, 60 do
  local words = {}
  for i = 1, 10000 do
    seed = seed * 16807 % 2147483647
    words[i] = vocabulary[seed % #vocabulary + 1]
  end
  local text = table.concat(words, " ")
  local codes = compress(text)
  assert(expand(codes) == text)
  total = total + #codes
end
print(total)
