-- Renders HTML from a compiled template, with escaping.
local ENTITIES = {["<"] = "&lt;", [">"] = "&gt;", ["&"] = "&amp;"}
local function escape(value) return (tostring(value):gsub("[<>&]", ENTITIES)) end

local function compile(source)
  local root = {}
  local open = {root}
  for text, sigil, name in (source .. "{{!}}"):gmatch("(.-){{([#/!]?)(%w*)}}") do
    local nodes = open[#open]
    nodes[#nodes + 1] = text
    if sigil == "#" then
      open[#open + 1] = {}
      nodes[#nodes + 1] = {name = name, body = open[#open]}
    elseif sigil == "/" then
      open[#open] = nil
    elseif sigil == "" then
      nodes[#nodes + 1] = {name = name}
    end
  end
  return root
end

local function render(nodes, scope, out)
  for _, node in ipairs(nodes) do
    if type(node) == "string" then
      out[#out + 1] = node
    elseif not node.body then
      out[#out + 1] = escape(scope[node.name])
    elseif type(scope[node.name]) == "table" then
      for _, item in ipairs(scope[node.name]) do
        render(node.body, setmetatable(item, {__index = scope}), out)
      end
    elseif scope[node.name] then
      render(node.body, scope, out)
    end
  end
  return out
end

local page = compile([[<h1>{{title}}</h1><ul>{{#products}}<li>{{name}}: {{price}} {{currency}}
{{#sale}}<b>Sale</b>{{/sale}}{{#tags}}<i>{{tag}}</i>{{/tags}}</li>{{/products}}</ul>]])
local size = 0
for request = 1, 6000 do
  local products = {}
  for i = 1, 20 do
    products[i] = {name = "Nuts & bolts " .. i, price = request % 97 + i, sale = i % 3 == 0,
                   tags = {{tag = "steel"}, {tag = "<5 mm"}}}
  end
  local scope = {title = "Page " .. request, currency = "EUR", products = products}
  size = size + #table.concat(render(page, scope, {}))
end
print(size)
