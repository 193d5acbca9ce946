-- Nested lists of numbers and names, read by parser combinators.
local function range(low, high)
  low, high = low:byte(), high:byte()
  return function(text, at)
    local byte = text:byte(at)
    if byte and byte >= low and byte <= high then return at + 1 end
  end
end
local function letter(c) return range(c, c) end

local function sequence(...)
  local parts = {...}
  return function(text, at)
    for i = 1, #parts do
      at = parts[i](text, at)
      if not at then return nil end
    end
    return at
  end
end

local function either(first, second)
  return function(text, at) return first(text, at) or second(text, at) end
end

local function many(part)
  return function(text, at)
    while true do
      local after = part(text, at)
      if not after then return at end
      at = after
    end
  end
end
local function some(part) return sequence(part, many(part)) end

local counts = {number = 0, name = 0, list = 0}
local function counted(kind, part)
  return function(text, at)
    local after = part(text, at)
    if after then counts[kind] = counts[kind] + 1 end
    return after
  end
end

local list
local value = either(
  either(counted("number", some(range("0", "9"))), counted("name", some(range("a", "z")))),
  function(text, at) return list(text, at) end)
local separator = sequence(letter(","), many(letter(" ")))
list = counted("list", sequence(letter("["), value, many(sequence(separator, value)), letter("]")))

local seed = 4
local function generate(depth)
  seed = seed * 16807 % 2147483647
  if depth == 0 then return seed % 2 == 0 and ("%d"):format(seed % 99999) or ("ab"):rep(seed % 4) end
  local items = {}
  for i = 1, seed % 4 + 2 do items[i] = generate(depth - 1) end
  return "[" .. table.concat(items, ", ") .. "]"
end

local text = generate(7)
for _ = 1, 60 do assert(value(text, 1) == #text + 1) end
print(counts.number, counts.name, counts.list)
