-- Martin Richards's simulation of an operating system's task scheduler: polymorphic method calls
-- and unpredictable branches.
local IDLER, WORKER, HANDLER_A, HANDLER_B, DEVICE_A, DEVICE_B = 1, 2, 3, 4, 5, 6
local DATA_SIZE = 4

-- The idler's shift register, in the form that each Lua has for it.
local bit = package.loaded.bit
local halve = bit and function(n) return bit.rshift(n, 1) end
    or load("return function(n) return n >> 1 end")()
local xor = bit and bit.bxor or load("return function(a, b) return a ~ b end")()

-- Inherited methods are copied down, so a call takes one lookup.
local function class(parent)
  local methods = {}
  for name, method in pairs(parent or {}) do methods[name] = method end
  methods.__index = methods
  return methods
end

local function new(methods, ...)
  local object = setmetatable({}, methods)
  object:init(...)
  return object
end

local Packet = class()

function Packet:init(link, task_id, is_work)
  self.link = link
  self.task_id = task_id
  self.is_work = is_work
  self.datum = 0
  self.data = { 0, 0, 0, 0 }
end

function Packet:append_to(queue)
  self.link = false
  if not queue then return self end
  local last = queue
  while last.link do last = last.link end
  last.link = self
  return queue
end

local Task = class()

function Task:init(scheduler, id, priority, queue)
  self.scheduler = scheduler
  self.id = id
  self.priority = priority
  self.queue = queue
  self.is_waiting = true
  self.is_held = false
  self.next = scheduler.first
  scheduler.first = self
  scheduler.tasks[id] = self
end

function Task:is_blocked()
  return self.is_held or (self.is_waiting and not self.queue)
end

-- Returns the task to run next.
function Task:run()
  local packet = false
  if self.is_waiting then
    packet = self.queue
    self.queue = packet.link
    self.is_waiting = false
  end
  return self:step(packet)
end

function Task:wait()
  self.is_waiting = true
  return self
end

function Task:hold()
  self.scheduler.holds = self.scheduler.holds + 1
  self.is_held = true
  return self.next
end

function Task:release(id)
  local task = self.scheduler.tasks[id]
  task.is_held = false
  return task.priority > self.priority and task or self
end

function Task:send(packet)
  local task = self.scheduler.tasks[packet.task_id]
  self.scheduler.packets = self.scheduler.packets + 1
  packet.task_id = self.id
  local was_idle = not task.queue
  task.queue = packet:append_to(task.queue)
  return was_idle and task.priority > self.priority and task or self
end

local Idler = class(Task)

function Idler:init(scheduler, count)
  Task.init(self, scheduler, IDLER, 0, false)
  self.is_waiting = false
  self.count = count
  self.control = 1
end

function Idler:step()
  self.count = self.count - 1
  if self.count == 0 then return self:hold() end
  local is_even = self.control % 2 == 0
  self.control = halve(self.control)
  if is_even then return self:release(DEVICE_A) end
  self.control = xor(self.control, 0xd008)
  return self:release(DEVICE_B)
end

local Worker = class(Task)

function Worker:init(scheduler)
  local queue = new(Packet, new(Packet, false, WORKER, true), WORKER, true)
  Task.init(self, scheduler, WORKER, 1000, queue)
  self.destination = HANDLER_A
  self.count = 0
end

function Worker:step(packet)
  if not packet then return self:wait() end
  self.destination = self.destination == HANDLER_A and HANDLER_B or HANDLER_A
  packet.task_id = self.destination
  packet.datum = 0
  for i = 1, DATA_SIZE do
    self.count = self.count % 26 + 1
    packet.data[i] = 64 + self.count
  end
  return self:send(packet)
end

local Handler = class(Task)

function Handler:init(scheduler, id, priority, device)
  local queue = false
  for _ = 1, 3 do queue = new(Packet, queue, device, false) end
  Task.init(self, scheduler, id, priority, queue)
  self.work = false
  self.buffers = false
end

function Handler:step(packet)
  if packet then
    if packet.is_work then
      self.work = packet:append_to(self.work)
    else
      self.buffers = packet:append_to(self.buffers)
    end
  end
  local work = self.work
  if not work then return self:wait() end
  if work.datum == DATA_SIZE then
    self.work = work.link
    return self:send(work)
  end
  local buffer = self.buffers
  if not buffer then return self:wait() end
  self.buffers = buffer.link
  buffer.datum = work.data[work.datum + 1]
  work.datum = work.datum + 1
  return self:send(buffer)
end

local Device = class(Task)

function Device:step(packet)
  if packet then
    self.pending = packet
    return self:hold()
  end
  local pending = self.pending
  if not pending then return self:wait() end
  self.pending = false
  return self:send(pending)
end

local Scheduler = class()

function Scheduler:init()
  self.tasks = {}
  self.first = false
  self.packets = 0
  self.holds = 0
end

function Scheduler:run()
  local task = self.first
  while task do
    if task:is_blocked() then task = task.next else task = task:run() end
  end
end

local function main(rounds)
  local packets, holds = 0, 0
  for _ = 1, rounds do
    local scheduler = new(Scheduler)
    new(Idler, scheduler, 10000)
    new(Worker, scheduler)
    new(Handler, scheduler, HANDLER_A, 2000, DEVICE_A)
    new(Handler, scheduler, HANDLER_B, 3000, DEVICE_B)
    new(Device, scheduler, DEVICE_A, 4000, false)
    new(Device, scheduler, DEVICE_B, 5000, false)
    scheduler:run()
    packets = packets + scheduler.packets
    holds = holds + scheduler.holds
  end
  print(string.format("%d packets and %d holds a round", packets / rounds, holds / rounds))
end

main(80)
