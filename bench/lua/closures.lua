-- Lazy pipelines, composition and counters, all made of closures.
local function range(limit)
  local i = 0
  return function()
    i = i + 1
    if i <= limit then return i end
  end
end

local function map(source, transform)
  return function()
    local value = source()
    if value ~= nil then return transform(value) end
  end
end

local function filter(source, keep)
  return function()
    for value in source do
      if keep(value) then return value end
    end
  end
end

local function fold(source, total, combine)
  for value in source do total = combine(total, value) end
  return total
end

local function compose(f, g) return function(x) return f(g(x)) end end
local function adder(amount) return function(x) return x + amount end end

local function account(balance)
  return function(amount) balance = balance + amount end, function() return balance end
end

local checksum = 0
for round = 1, 3000 do
  local squares = map(range(1000), compose(function(x) return x * x end, adder(round)))
  local kept = filter(squares, function(x) return x % 3 ~= 0 end)
  checksum = fold(kept, checksum, function(total, x) return (total + x) % 1000000007 end)
  for opening = 1, 200 do
    local deposit, balance = account(opening)
    deposit(round)
    checksum = checksum + balance()
  end
end
print(checksum)
