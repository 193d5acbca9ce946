-- Encodes a document of orders with dkjson and decodes it again. Usage: [ROUNDS]
local json = require "dkjson"

local keyorder = {"id", "customer", "name", "city", "paid", "note", "lines", "sku", "count", "price"}
local cities = {"Zürich", "São Paulo", "Oslo", "Kraków", "New York", "東京"}

local orders = {}
for id = 1, 400 do
  local lines = {}
  for line = 1, 1 + id % 6 do
    lines[line] = {sku = ("SKU-%05d"):format(id * 31 + line), count = line, price = id % 90 + 0.25}
  end
  orders[id] = {
    id = id,
    customer = {name = "Customer \"" .. id % 57 .. "\"", city = cities[id % #cities + 1]},
    paid = id % 3 == 0,
    note = id % 5 == 0 and "Leave at the door.\nRing\ttwice." or nil,
    lines = lines,
  }
end

local text
for round = 1, tonumber(arg[1] or 16) do
  text = json.encode(orders, {keyorder = keyorder, indent = round % 2 == 0})
  orders = assert(json.decode(text))
end
print(text)
