-- One function body meets upvalues that are open, closed, shared and replaced.
local function counter()
  local count = 0
  local function step() count = count + 1; return count end
  local seen = 0
  for _ = 1, 400 do
    count = count + 2
    seen = seen + step() + count
  end
  return step, seen
end

local total = 0
for _ = 1, 20 do
  local step, seen = counter()
  for _ = 1, 400 do total = total + step() end
  total = total + seen
end
print(total)

local getters = {}
for i = 1, 5000 do
  local own = i
  getters[i] = function() return own + i end
  own = own * 2
end
for _, get in ipairs(getters) do total = total + get() end
print(total)

-- An upvalue that is open on another coroutine's stack.
local poke
local owner = coroutine.wrap(function()
  local value = 0
  poke = function(n) value = value + n end
  while true do value = value * 3 % 1009; coroutine.yield(value) end
end)
for i = 1, 5000 do total = total + owner(); poke(i) end
print(total)

-- An upvalue that no code assigns can still be changed.
local scale, other = 2, 10
local function scaled(n) return n * scale end
local function readOther() return other end
local helper = function(n) return n + 1 end
for i = 1, 8000 do
  total = total + scaled(i) + helper(i)
  if i == 2000 then debug.setupvalue(scaled, 1, 0.25) end
  if i == 4000 then debug.upvaluejoin(scaled, 1, readOther, 1) end
  if i == 5000 then other = -1 end
  if i == 6000 then helper = scaled end
end
print(total, scale)
