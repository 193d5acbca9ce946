-- A tokenizer, a precedence-climbing parser and a tree-walking evaluator for arithmetic.
local function tokenize(source)
  local tokens, position = {}, 1
  while position <= #source do
    local char = source:sub(position, position)
    if char == " " then
      position = position + 1
    elseif char:match("%w") then
      local text = source:match("^%w+", position)
      tokens[#tokens + 1] = {kind = tonumber(text) and "number" or "name", text = text}
      position = position + #text
    else
      tokens[#tokens + 1] = {kind = char}
      position = position + 1
    end
  end
  tokens[#tokens + 1] = {kind = "end"}
  return tokens
end

local precedence = {["<"] = 1, ["+"] = 2, ["-"] = 2, ["*"] = 3, ["%"] = 3}
local Parser = {}
Parser.__index = Parser

function Parser:peek() return self.tokens[self.position] end
function Parser:advance()
  self.position = self.position + 1
  return self.tokens[self.position - 1]
end

function Parser:primary()
  local token = self:advance()
  if token.kind == "number" then return {kind = "number", value = tonumber(token.text)} end
  if token.kind == "name" then return {kind = "name", name = token.text} end
  local inner = self:expression(1)
  assert(self:advance().kind == ")", "expected )")
  return inner
end

function Parser:expression(minimum)
  local left = self:primary()
  while (precedence[self:peek().kind] or 0) >= minimum do
    local operator = self:advance().kind
    left = {kind = operator, left = left, right = self:expression(precedence[operator] + 1)}
  end
  return left
end

local function evaluate(node, variables)
  local kind = node.kind
  if kind == "number" then return node.value end
  if kind == "name" then return variables[node.name] end
  local left, right = evaluate(node.left, variables), evaluate(node.right, variables)
  if kind == "+" then return left + right
  elseif kind == "-" then return left - right
  elseif kind == "*" then return left * right
  elseif kind == "%" then return left % right
  else return left < right and 1 or 0 end
end

local formulas = {
  "(width + 3) * (height - 2) % 1009 + depth * 7",
  "width * width + height * height < depth * 400 + 12",
  "((total % 97) * 31 + (width < height) * 1000 - depth) % 65521",
  "1 + 2 * 3 + total % 13 * (depth + (height + (width + 4)))",
}
local variables = {total = 0}
for round = 1, 24000 do
  local tokens = tokenize(formulas[round % #formulas + 1])
  local tree = setmetatable({tokens = tokens, position = 1}, Parser):expression(1)
  for step = 1, 25 do
    variables.width, variables.height, variables.depth = round % 100, step, round % 9
    variables.total = (variables.total + evaluate(tree, variables)) % 1000003
  end
end
print(variables.total)
