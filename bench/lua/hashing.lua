-- CRC-32, FNV-1a and a Bloom filter, on Lua 5.4's integer operators.
local crcTable = {}
for byte = 0, 255 do
  local crc = byte
  for _ = 1, 8 do crc = crc & 1 == 1 and 0xEDB88320 ~ (crc >> 1) or crc >> 1 end
  crcTable[byte] = crc
end

local function crc32(text)
  local crc = 0xFFFFFFFF
  for i = 1, #text do crc = crcTable[(crc ~ text:byte(i)) & 0xFF] ~ (crc >> 8) end
  return crc ~ 0xFFFFFFFF
end

local function fnv1a(text)
  local hash = 0xCBF29CE484222325
  for i = 1, #text do hash = (hash ~ string.byte(text, i)) * 0x100000001B3 end
  return hash
end

local words = {}
for i = 1, 4096 do words[i] = 0 end

-- Adds `key` to the filter, and says whether it may have been there already.
local function add(key)
  local first, step, seen = fnv1a(key), crc32(key), true
  for probe = 0, 3 do
    local bit = (first + probe * step) % (#words * 64)
    local index, mask = bit // 64 + 1, 1 << (bit & 63)
    if words[index] & mask == 0 then
      words[index] = words[index] | mask
      seen = false
    end
  end
  return seen
end

local repeats = 0
for i = 1, 160000 do
  if add("https://example.org/page/" .. i * i % 40009) then repeats = repeats + 1 end
end
print(repeats, crc32(("The quick brown fox. "):rep(100000)))
