-- A stack machine whose instructions are handlers in a table. It counts Collatz steps.
local handlers = {}
local function push(vm, value)
  vm.top = vm.top + 1
  vm.stack[vm.top] = value
end
local function pop(vm)
  vm.top = vm.top - 1
  return vm.stack[vm.top + 1]
end

function handlers.push(vm, value) push(vm, value) end
function handlers.load(vm, name) push(vm, vm.variables[name]) end
function handlers.store(vm, name) vm.variables[name] = pop(vm) end
function handlers.jump(vm, label) vm.pc = vm.labels[label] end
function handlers.if_zero(vm, label) if pop(vm) == 0 then vm.pc = vm.labels[label] end end
for name, operation in pairs({
  add = function(a, b) return a + b end, mul = function(a, b) return a * b end,
  mod = function(a, b) return a % b end, div = function(a, b) return math.floor(a / b) end,
}) do
  handlers[name] = function(vm)
    local b = pop(vm)
    push(vm, operation(pop(vm), b))
  end
end

local code, labels = {}, {}
for word in ([[top: load=n push=-1 add if_zero=done load=steps push=1 add store=steps
  load=n push=2 mod if_zero=even load=n push=3 mul push=1 add store=n jump=top
  even: load=n push=2 div store=n jump=top done:]]):gmatch("%S+") do
  local name, sign, argument = word:match("([%a_]+)([:=]?)(.*)")
  if sign == ":" then
    labels[name] = #code + 1
  else
    code[#code + 1] = {name = name, argument = tonumber(argument) or argument}
  end
end

local vm = {stack = {}, top = 0, labels = labels, variables = {steps = 0}}
for n = 1, 3000 do
  vm.variables.n, vm.pc = n, 1
  while code[vm.pc] do
    local instruction = code[vm.pc]
    vm.pc = vm.pc + 1
    handlers[instruction.name](vm, instruction.argument)
  end
end
print(vm.variables.steps)
