-- A report that is done in a few milliseconds: what a JIT costs when it has no time to pay.
local regions = {"north", "south", "east", "west"}
local rows = {}
for day = 1, 2000 do
  rows[day] = table.concat({day, regions[day * 7 % 4 + 1], day * 37 % 500, day % 9 + 1}, ",")
end

local totals = {}
for _, row in ipairs(rows) do
  local fields = {}
  for field in row:gmatch("[^,]+") do fields[#fields + 1] = field end
  totals[fields[2]] = (totals[fields[2]] or 0) + tonumber(fields[3]) * tonumber(fields[4])
end

table.sort(regions, function(a, b) return totals[a] > totals[b] end)
for _, region in ipairs(regions) do print(("%-6s %8d"):format(region, totals[region])) end
