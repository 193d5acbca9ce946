-- A discrete-event simulation of a shop's queues, with callbacks on a timing wheel.
local seed = 8
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local wheel, now = {}, 0
local function after(delay, action)
  local slot = wheel[now + delay]
  if slot then slot[#slot + 1] = action else wheel[now + delay] = {action} end
end

local Till = {}
Till.__index = Till
function Till.new() return setmetatable({first = 1, last = 0, waited = 0, served = 0}, Till) end
function Till:length() return self.last - self.first + 1 end

function Till:serve()
  local customer = self[self.first]
  self.waited = self.waited + now - customer.arrived
  after(customer.items, function()
    self[self.first], self.first, self.served = nil, self.first + 1, self.served + 1
    if self:length() > 0 then self:serve() end
  end)
end

function Till:join(customer)
  self.last = self.last + 1
  self[self.last] = customer
  if self:length() == 1 then self:serve() end
end

local tills = {}
for i = 1, 6 do tills[i] = Till.new() end
local function arrive()
  local shortest = tills[1]
  for _, till in ipairs(tills) do
    if till:length() < shortest:length() then shortest = till end
  end
  shortest:join({arrived = now, items = random(21)})
  after(random(3), arrive)
end

after(1, arrive)
while now < 800000 do
  now = now + 1
  for _, action in ipairs(wheel[now] or {}) do action() end
  wheel[now] = nil
end
for _, till in ipairs(tills) do print(till.served, till.waited) end
