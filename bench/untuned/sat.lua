-- Decides random 3-SAT formulas by backtracking with unit propagation.
local seed = 37
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local function status(clause, values)
  local open, count = nil, 0
  for _, literal in ipairs(clause) do
    local value = values[math.abs(literal)]
    if value == nil then
      open, count = literal, count + 1
    elseif value == (literal > 0) then
      return "satisfied"
    end
  end
  return count == 0 and "conflict" or count == 1 and "unit" or "open", open
end

local function solve(clauses, values)
  local trail, choice = {}, nil
  local function undo()
    for _, variable in ipairs(trail) do values[variable] = nil end
    return false
  end
  repeat
    local before = #trail
    choice = nil
    for _, clause in ipairs(clauses) do
      local state, literal = status(clause, values)
      if state == "conflict" then return undo() end
      if state == "unit" then
        values[math.abs(literal)], trail[#trail + 1] = literal > 0, math.abs(literal)
      elseif state == "open" then
        choice = choice or literal
      end
    end
  until #trail == before
  if not choice then return true end
  trail[#trail + 1] = math.abs(choice)
  for _, value in ipairs({choice > 0, choice < 0}) do
    values[math.abs(choice)] = value
    if solve(clauses, values) then return true end
  end
  return undo()
end

local satisfiable = 0
for _ = 1, 12 do
  local clauses = {}
  for i = 1, 213 do
    clauses[i] = {}
    for j = 1, 3 do clauses[i][j] = random(50) * (random(2) * 2 - 3) end
  end
  if solve(clauses, {}) then satisfiable = satisfiable + 1 end
end
print(satisfiable)
