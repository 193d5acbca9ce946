-- Solves linear systems by LU decomposition with pivoting, and checks the residual.
local seed = 43
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local function decompose(matrix)
  local lu, order = {}, {}
  for i, row in ipairs(matrix) do
    lu[i], order[i] = {}, i
    for j, value in ipairs(row) do lu[i][j] = value end
  end
  for k = 1, #lu do
    local pivot = k
    for i = k + 1, #lu do
      if math.abs(lu[i][k]) > math.abs(lu[pivot][k]) then pivot = i end
    end
    lu[k], lu[pivot], order[k], order[pivot] = lu[pivot], lu[k], order[pivot], order[k]
    for i = k + 1, #lu do
      lu[i][k] = lu[i][k] / lu[k][k]
      for j = k + 1, #lu do lu[i][j] = lu[i][j] - lu[i][k] * lu[k][j] end
    end
  end
  return lu, order
end

local function solve(lu, order, b)
  local x = {}
  for i = 1, #lu do
    x[i] = b[order[i]]
    for j = 1, i - 1 do x[i] = x[i] - lu[i][j] * x[j] end
  end
  for i = #lu, 1, -1 do
    for j = i + 1, #lu do x[i] = x[i] - lu[i][j] * x[j] end
    x[i] = x[i] / lu[i][i]
  end
  return x
end

local sum = 0
for _ = 1, 60 do
  local matrix, b = {}, {}
  for i = 1, 100 do
    matrix[i], b[i] = {}, random(100) / 10
    for j = 1, 100 do matrix[i][j] = random(2000) / 1000 - 1 end
  end
  local lu, order = decompose(matrix)
  local x, residual = solve(lu, order, b), b[1]
  for j, value in ipairs(matrix[1]) do residual = residual - value * x[j] end
  assert(math.abs(residual) < 1e-6)
  sum = sum + x[1]
end
print(("%.4f"):format(sum))
