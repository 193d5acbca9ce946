-- Multiplies matrices, and solves a linear system by Gaussian elimination.
local function matrix(size, entry)
  local rows = {}
  for i = 1, size do
    rows[i] = {}
    for j = 1, size do rows[i][j] = entry(i, j) end
  end
  return rows
end

local function multiply(a, b)
  return matrix(#a, function(i, j)
    local row, sum = a[i], 0.0
    for k = 1, #row do sum = sum + row[k] * b[k][j] end
    return sum
  end)
end

local function solve(a, b)
  local n = #a
  for column = 1, n do
    local pivot = column
    for row = column + 1, n do
      if math.abs(a[row][column]) > math.abs(a[pivot][column]) then pivot = row end
    end
    a[column], a[pivot], b[column], b[pivot] = a[pivot], a[column], b[pivot], b[column]
    for row = column + 1, n do
      local factor = a[row][column] / a[column][column]
      for j = column, n do a[row][j] = a[row][j] - factor * a[column][j] end
      b[row] = b[row] - factor * b[column]
    end
  end
  for row = n, 1, -1 do
    for j = row + 1, n do b[row] = b[row] - a[row][j] * b[j] end
    b[row] = b[row] / a[row][row]
  end
  return b
end

local size, checksum = 140, 0
for round = 1, 12 do
  local a = matrix(size, function(i, j) return (i == j and 20 or 0) + (i * j + round) % 17 / 17 end)
  local target = {}
  for i = 1, size do target[i] = i * 1000.0 end
  for _, x in ipairs(solve(multiply(a, a), target)) do checksum = checksum + math.abs(x) end
end
print(string.format("%.4f", checksum))
