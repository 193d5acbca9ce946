-- A line diff of two versions of a file, by longest common subsequence.
local seed = 11
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local function diff(old, new)
  local common = {}
  for i = #old + 1, 1, -1 do
    local row, below = {}, common[i + 1]
    for j = 1, #new + 1 do row[j] = 0 end
    if below then
      for j = #new, 1, -1 do
        row[j] = old[i] == new[j] and below[j + 1] + 1 or math.max(below[j], row[j + 1])
      end
    end
    common[i] = row
  end
  local out, i, j = {}, 1, 1
  while i <= #old or j <= #new do
    if old[i] == new[j] then
      out[#out + 1], i, j = " " .. old[i], i + 1, j + 1
    elseif j > #new or (i <= #old and common[i + 1][j] >= common[i][j + 1]) then
      out[#out + 1], i = "-" .. old[i], i + 1
    else
      out[#out + 1], j = "+" .. new[j], j + 1
    end
  end
  return table.concat(out, "\n")
end

local lines, size = {}, 0
for i = 1, 500 do lines[i] = ("local v%d = f(%d)"):format(random(300), random(4)) end
for _ = 1, 60 do
  local edited = {}
  for _, line in ipairs(lines) do
    local action = random(20)
    if action > 1 then edited[#edited + 1] = line end
    if action == 2 then edited[#edited + 1] = "print(" .. random(1000) .. ")" end
  end
  size, lines = size + #diff(lines, edited), edited
end
print(size)
