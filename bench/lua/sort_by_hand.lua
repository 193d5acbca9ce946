-- Quicksort with an insertion sort for short ranges, and a merge sort with a comparison function.
local function insertionSort(items, low, high)
  for i = low + 1, high do
    local item, j = items[i], i - 1
    while j >= low and items[j] > item do
      items[j + 1] = items[j]
      j = j - 1
    end
    items[j + 1] = item
  end
end

local function quicksort(items, low, high)
  if high - low < 12 then return insertionSort(items, low, high) end
  local pivot, i, j = items[math.floor((low + high) / 2)], low, high
  repeat
    while items[i] < pivot do i = i + 1 end
    while items[j] > pivot do j = j - 1 end
    if i <= j then
      items[i], items[j] = items[j], items[i]
      i, j = i + 1, j - 1
    end
  until i > j
  quicksort(items, low, j)
  quicksort(items, i, high)
end

local function mergeSort(items, spare, low, high, before)
  if low >= high then return end
  local middle = math.floor((low + high) / 2)
  mergeSort(items, spare, low, middle, before)
  mergeSort(items, spare, middle + 1, high, before)
  local left, right = low, middle + 1
  for i = low, high do
    if right > high or (left <= middle and not before(items[right], items[left])) then
      spare[i], left = items[left], left + 1
    else
      spare[i], right = items[right], right + 1
    end
  end
  for i = low, high do items[i] = spare[i] end
end

local seed, checksum = 7, 0
for _ = 1, 24 do
  local up, down = {}, {}
  for i = 1, 20000 do
    seed = seed * 16807 % 2147483647
    up[i], down[i] = seed % 100000, seed % 77777
  end
  quicksort(up, 1, #up)
  mergeSort(down, {}, 1, #down, function(a, b) return a > b end)
  for i = 1, #up do checksum = (checksum * 33 + up[i] + down[i]) % 1000000007 end
end
print(checksum)
