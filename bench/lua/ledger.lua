-- Parses a CSV ledger, groups it by account and prints a report.
local seed = 17
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local lines = {}
for i = 1, 20000 do
  lines[i] = ("2024-%02d-%02d,account%d,%d.%02d,%s"):format(
    random(12), random(28), random(200), random(900), random(99), random(2) == 1 and "in" or "out")
end
local csv = table.concat(lines, "\n")

local function split(line)
  local fields = {}
  for field in line:gmatch("[^,]+") do fields[#fields + 1] = field end
  return fields
end

local size = 0
for _ = 1, 15 do
  local accounts, names = {}, {}
  for line in csv:gmatch("[^\n]+") do
    local fields = split(line)
    local name, month = fields[2], tonumber(fields[1]:match("^%d+-(%d+)"))
    if not accounts[name] then accounts[name], names[#names + 1] = {}, name end
    local amount = tonumber(fields[3]) * (fields[4] == "in" and 1 or -1)
    accounts[name][month] = (accounts[name][month] or 0) + amount
  end
  table.sort(names)
  for _, name in ipairs(names) do
    local row = {("%-12s"):format(name)}
    for month = 1, 12 do row[#row + 1] = ("%9.2f"):format(accounts[name][month] or 0) end
    size = size + #table.concat(row, " ")
  end
end
print(size)
