-- SHA-256 of a generated message: bit operations on 32-bit words.
--
-- LuaJIT has a bit library where Lua 5.4 has operators, and neither can parse or run the other's
-- form at full speed. So the program is a template, in which AND(x, y) and the like are spelt out
-- for whichever is running it.
local program = [[
local bit = ...
local mask = 0xffffffff

local function primes(count)
  local found = {}
  local candidate = 2
  while #found < count do
    local is_prime = true
    for _, prime in ipairs(found) do
      if candidate % prime == 0 then is_prime = false end
    end
    if is_prime then found[#found + 1] = candidate end
    candidate = candidate + 1
  end
  return found
end

-- The standard's constants: the first 32 bits of the fractions of the primes' roots.
local function root_fractions(count, power)
  local words = {}
  for i, prime in ipairs(primes(count)) do
    words[i] = AND(math.floor(prime ^ power % 1 * 4294967296), mask)
  end
  return words
end

local round_constants = root_fractions(64, 1 / 3)

local function rotate(word, by)
  return OR(SHR(word, by), SHL(AND(word, SHL(1, by) - 1), 32 - by))
end

local function compress(state, message, offset, w)
  for i = 1, 16 do
    local at = offset + 4 * i
    w[i] = OR(SHL(message[at - 3], 24), SHL(message[at - 2], 16), SHL(message[at - 1], 8),
              message[at])
  end
  for i = 17, 64 do
    local early, late = w[i - 15], w[i - 2]
    local s0 = XOR(rotate(early, 7), rotate(early, 18), SHR(early, 3))
    local s1 = XOR(rotate(late, 17), rotate(late, 19), SHR(late, 10))
    w[i] = AND(w[i - 16] + s0 + w[i - 7] + s1, mask)
  end
  local a, b, c, d = state[1], state[2], state[3], state[4]
  local e, f, g, h = state[5], state[6], state[7], state[8]
  for i = 1, 64 do
    local s1 = XOR(rotate(e, 6), rotate(e, 11), rotate(e, 25))
    local t1 = h + s1 + XOR(AND(e, f), AND(NOT(e), g)) + round_constants[i] + w[i]
    local s0 = XOR(rotate(a, 2), rotate(a, 13), rotate(a, 22))
    local t2 = s0 + XOR(AND(a, b), AND(a, c), AND(b, c))
    h = g; g = f; f = e; e = AND(d + t1, mask)
    d = c; c = b; b = a; a = AND(t1 + t2, mask)
  end
  local sums = { a, b, c, d, e, f, g, h }
  for i = 1, 8 do state[i] = AND(state[i] + sums[i], mask) end
end

-- `length` is a multiple of 64, so the padding is one whole block.
local function padded_message(length)
  local message = {}
  for i = 0, length - 1 do message[i + 1] = AND(i * 7 + SHR(i, 8), 255) end
  for i = 1, 64 do message[length + i] = 0 end
  message[length + 1] = 128
  for i = 0, 3 do message[length + 64 - i] = AND(SHR(length * 8, 8 * i), 255) end
  return message
end

local function main(length)
  local message = padded_message(length)
  local state = root_fractions(8, 1 / 2)
  local w = {}
  for offset = 0, #message - 1, 64 do compress(state, message, offset, w) end
  for _, word in ipairs(state) do io.write(string.format("%08x", word % 4294967296)) end
  print()
end

main(64 * 55000)
]]

local bit = package.loaded.bit
local functions = {
  AND = "band", OR = "bor", XOR = "bxor", NOT = "bnot", SHL = "lshift", SHR = "rshift",
}
local operators = { AND = "&", OR = "|", XOR = "~", NOT = "~", SHL = "<<", SHR = ">>" }

local function expand(text)
  return (text:gsub("(%u%u+)(%b())", function(name, list)
    local operands = expand(list:sub(2, -2))
    if bit then return "bit." .. functions[name] .. "(" .. operands .. ")" end
    if name == "NOT" then return "(~" .. operands .. ")" end
    -- Hide the commas of nested calls, and put the operator in place of the rest.
    operands = operands:gsub("%b()", function(nested) return (nested:gsub(",", "\0")) end)
    return "(" .. operands:gsub(",", " " .. operators[name]):gsub("%z", ",") .. ")"
  end))
end

assert(load(expand(program)))(bit)
