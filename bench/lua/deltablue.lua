-- The DeltaBlue incremental constraint solver of Freeman-Benson and Maloney: many small methods
-- over a class hierarchy. A smaller strength is a stronger one.
local REQUIRED, PREFERRED, DEFAULT, WEAKEST = 0, 1, 2, 3
local max, pop = math.max, table.remove

local last_mark = 0

local function new_mark()
  last_mark = last_mark + 1
  return last_mark
end

-- Inherited methods are copied down, so a call takes one lookup.
local function class(parent)
  local methods = {}
  for name, method in pairs(parent or {}) do methods[name] = method end
  methods.__index = methods
  return methods
end

local Variable = class()

function Variable.new(value)
  return setmetatable({
    value = value, constraints = {}, determined_by = false, mark = 0, walk_strength = WEAKEST,
    stays = true,
  }, Variable)
end

function Variable:forget(constraint)
  local all, kept = self.constraints, {}
  for i = 1, #all do
    if all[i] ~= constraint then kept[#kept + 1] = all[i] end
  end
  self.constraints = kept
end

function Variable:push_consumers(todo)
  local all = self.constraints
  for i = 1, #all do
    local constraint = all[i]
    if constraint ~= self.determined_by and constraint.output then todo[#todo + 1] = constraint end
  end
end

-- Updates everything downstream of a variable that has lost its constraint, and returns the
-- unsatisfied constraints that it meets.
local function free(variable)
  variable.determined_by = false
  variable.walk_strength = WEAKEST
  variable.stays = true
  local unsatisfied = {}
  local todo = { variable }
  while #todo > 0 do
    local next = pop(todo)
    local all = next.constraints
    for i = 1, #all do
      local constraint = all[i]
      if not constraint.output then
        unsatisfied[#unsatisfied + 1] = constraint
      elseif constraint ~= next.determined_by then
        constraint:recalculate()
        todo[#todo + 1] = constraint.output
      end
    end
  end
  return unsatisfied
end

-- `output` is the variable that a constraint computes, or false while it is not satisfied.
local Constraint = class()

local function constrain(kind, strength, variables, scale, offset, target)
  local self = setmetatable({
    strength = strength, variables = variables, output = false, input = false,
    scale = scale, offset = offset, target = target,
  }, kind)
  for i = 1, #variables do
    local all = variables[i].constraints
    all[#all + 1] = self
  end
  self:add()
  return self
end

function Constraint:is_input() return false end

function Constraint:add()
  local mark = new_mark()
  local overridden = self:satisfy(mark)
  while overridden do overridden = overridden:satisfy(mark) end
end

-- Returns the constraint that had to give way, if any.
function Constraint:satisfy(mark)
  self:choose_output(mark)
  local output, variables = self.output, self.variables
  if not output then
    if self.strength == REQUIRED then error("a required constraint cannot be satisfied") end
    return false
  end
  for i = 1, #variables do
    if variables[i] ~= output then variables[i].mark = mark end
  end
  local overridden = output.determined_by
  if overridden then overridden.output = false end
  output.determined_by = self
  local todo = { self }
  while #todo > 0 do
    local constraint = pop(todo)
    if constraint.output.mark == mark then error("the constraints form a cycle") end
    constraint:recalculate()
    constraint.output:push_consumers(todo)
  end
  output.mark = mark
  return overridden
end

function Constraint:destroy()
  local output, variables = self.output, self.variables
  self.output = false
  for i = 1, #variables do variables[i]:forget(self) end
  if not output then return end
  local unsatisfied = free(output)
  for strength = REQUIRED, WEAKEST - 1 do
    for i = 1, #unsatisfied do
      local constraint = unsatisfied[i]
      if constraint.strength == strength and not constraint.output then constraint:add() end
    end
  end
end

function Constraint:inputs_known(mark)
  local variables = self.variables
  for i = 1, #variables do
    local variable = variables[i]
    if variable ~= self.output and variable.mark ~= mark and not variable.stays
        and variable.determined_by then
      return false
    end
  end
  return true
end

local Stay = class(Constraint)

function Stay:choose_output(mark)
  local variable = self.variables[1]
  self.output = variable.mark ~= mark and self.strength < variable.walk_strength and variable
end

function Stay:recalculate()
  self.output.walk_strength = self.strength
  self.output.stays = not self:is_input()
end

function Stay:execute() end

local Edit = class(Stay)

function Edit:is_input() return true end

local Equality = class(Constraint)

function Equality:choose_output(mark)
  local first, second = self.variables[1], self.variables[2]
  local backwards = second.mark == mark
      or (first.mark ~= mark and first.walk_strength > second.walk_strength)
  local output = backwards and first or second
  self.input = backwards and second or first
  self.output = output.mark ~= mark and self.strength < output.walk_strength and output
end

function Equality:inputs_stay() return self.input.stays end

function Equality:recalculate()
  local output = self.output
  output.walk_strength = max(self.strength, self.input.walk_strength)
  output.stays = self:inputs_stay()
  if output.stays then self:execute() end
end

function Equality:execute() self.output.value = self.input.value end

local Scale = class(Equality)

function Scale:inputs_stay() return self.input.stays and self.scale.stays and self.offset.stays end

function Scale:execute()
  if self.output == self.target then
    self.output.value = self.input.value * self.scale.value + self.offset.value
  else
    self.output.value = (self.input.value - self.offset.value) / self.scale.value
  end
end

-- The constraints to execute, in order, when the edited variable changes.
local function make_plan(edit)
  local mark = new_mark()
  local plan = {}
  local todo = { edit }
  while #todo > 0 do
    local constraint = pop(todo)
    if constraint.output.mark ~= mark and constraint:inputs_known(mark) then
      plan[#plan + 1] = constraint
      constraint.output.mark = mark
      constraint.output:push_consumers(todo)
    end
  end
  return plan
end

-- Sets `variable` to each of `count` values up to `last`; returns the sum of what `watched` holds.
local function change(variable, last, count, watched)
  local edit = constrain(Edit, PREFERRED, { variable })
  local plan = make_plan(edit)
  local sum = 0
  for value = last - count + 1, last do
    variable.value = value
    for i = 1, #plan do plan[i]:execute() end
    sum = sum + watched.value
  end
  edit:destroy()
  return sum
end

local function chain(length)
  local first = Variable.new(0)
  local last = first
  for _ = 1, length do
    local next = Variable.new(0)
    constrain(Equality, REQUIRED, { last, next })
    last = next
  end
  constrain(Stay, DEFAULT, { last })
  return change(first, 100, 100, last)
end

local function projection(count)
  local scale, offset = Variable.new(10), Variable.new(1000)
  local source, target
  for i = 0, count - 1 do
    source, target = Variable.new(i), Variable.new(i)
    constrain(Stay, DEFAULT, { source })
    constrain(Scale, REQUIRED, { source, target, scale, offset }, scale, offset, target)
  end
  return change(source, 17, 10, target) + change(target, 1050, 10, source)
      + change(scale, 5, 10, target) + change(offset, 2000, 10, target)
end

local function main(rounds)
  local chained, projected = 0, 0
  for _ = 1, rounds do
    chained = chained + chain(100)
    projected = projected + projection(100)
  end
  print(string.format("%.1f %.1f", chained, projected))
end

main(900)
