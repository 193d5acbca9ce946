-- Bytecode is freed and other bytecode takes its address; hot functions are dumped and loaded.
local operators = {"+", "-", "*", "//", "%", "~", "|", "&"}
local template = "local x = 1 for i = 1, 400 do x = (x + i) %s %d end return x"

local hash = 0
for round = 1, 200 do
  hash = hash * 31 + load(template:format(operators[round % #operators + 1], round + 1000))()
  collectgarbage()
end
print(hash)

-- The callee dies while its caller's trace lives.
local callee
for i = 0, 20000 do
  if i % 500 == 0 then
    callee = nil
    collectgarbage()
    callee = load("return ... + " .. i + 100000)
  end
  hash = hash + callee(i)
end
print(hash)

local function sumOfSquares(limit)
  local sum = 0
  for i = 1, limit do sum = sum + i * i end
  return sum
end
local cold = string.dump(sumOfSquares)
print(sumOfSquares(20000 * tonumber(os.getenv("TEST_SCALE") or "1")), string.dump(sumOfSquares) == cold)
print(("%q"):format(string.dump(sumOfSquares, true)))
for round = 1, 30 do
  hash = hash + load(string.dump(sumOfSquares, round % 2 == 0), "copy", "b")(500 + round)
  collectgarbage()
end
print(hash)

local refused = 0
for length = 1, #cold - 1 do
  if not load(cold:sub(1, length), "truncated", "b") then refused = refused + 1 end
end
print(refused == #cold - 1)
