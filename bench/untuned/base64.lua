-- Encodes and decodes Base64 with arithmetic alone.
local ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
local digit_of = {}
for i = 1, 64 do digit_of[ALPHABET:byte(i)] = i - 1 end

local function encode(data)
  local out = {}
  for i = 1, #data, 3 do
    local a, b, c = data:byte(i, i + 2)
    local group = a * 65536 + b * 256 + c
    for _, unit in ipairs({262144, 4096, 64, 1}) do
      local digit = math.floor(group / unit) % 64 + 1
      out[#out + 1] = ALPHABET:sub(digit, digit)
    end
  end
  return table.concat(out)
end

local function decode(text)
  local out = {}
  for i = 1, #text, 4 do
    local group = 0
    for j = i, i + 3 do group = group * 64 + digit_of[text:byte(j)] end
    out[#out + 1] = string.char(math.floor(group / 65536), math.floor(group / 256) % 256, group % 256)
  end
  return table.concat(out)
end

local seed = 12
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local bytes = {}
for i = 1, 30000 do bytes[i] = string.char(random(256) - 1) end
local data, size = table.concat(bytes), 0
for _ = 1, 60 do
  local text = encode(data)
  assert(decode(text) == data)
  size = size + #text
end
print(size)
