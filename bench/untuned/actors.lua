-- Coroutines pass messages through bounded channels, under a round-robin scheduler.
local ready = {}
local function spawn(body, ...)
  local arguments = {...}
  ready[#ready + 1] = coroutine.create(function() body(arguments[1], arguments[2]) end)
end

local Channel = {}
Channel.__index = Channel
function Channel.new() return setmetatable({items = {}}, Channel) end

function Channel:send(message)
  while #self.items >= 4 do coroutine.yield() end
  table.insert(self.items, message)
end

function Channel:receive()
  while #self.items == 0 do coroutine.yield() end
  return table.remove(self.items, 1)
end

local function relay(from, to)
  repeat
    local message = from:receive()
    to:send({hops = message.hops + 1, value = (message.value * 3 + 1) % 1009, last = message.last})
  until message.last
end

local channels, total = {Channel.new()}, 0
for i = 1, 20 do
  channels[i + 1] = Channel.new()
  spawn(relay, channels[i], channels[i + 1])
end
spawn(function()
  for i = 1, 60000 do channels[1]:send({hops = 0, value = i, last = i == 60000}) end
end)
spawn(function()
  repeat
    local message = channels[#channels]:receive()
    total = total + message.value + message.hops
  until message.last
end)

while #ready > 0 do
  local running = ready
  ready = {}
  for _, task in ipairs(running) do
    assert(coroutine.resume(task))
    if coroutine.status(task) ~= "dead" then ready[#ready + 1] = task end
  end
end
print(total)
