-- Finalisers, weak tables and write barriers under hot loops, with both collectors.
for _, mode in ipairs({"incremental", "generational"}) do
  collectgarbage(mode)

  local finalised, work = 0, 0
  local counted = {__gc = function(object)
    finalised = finalised + 1
    for i = 1, object.size do work = work + i end
  end}
  local function churn()
    for i = 1, 10000 do setmetatable({size = i % 5}, counted) end
  end
  churn()
  local duringLoop = finalised > 0
  collectgarbage()
  print(finalised, work, duringLoop)

  -- Only a finaliser ends each of these loops, so each kind of allocation must run the collector.
  for _, allocate in ipairs({
    function() return {} end,
    function(i) return function() return i end end,
    function(i) return "text" .. i end,
  }) do
    local done, i = false, 0
    setmetatable({}, {__gc = function() done = true end})
    repeat i = i + 1; allocate(i) until done
  end

  -- New objects are reachable only through an old table, upvalue or metatable.
  local old, holder, sum = {}, {}, 0
  local set, get = (function()
    local kept
    return function(value) kept = value end, function() return kept end
  end)()
  for i = 1, 64 do old[i] = {0} end
  set({0})
  for i = 1, 30000 do
    sum = sum + old[i % 64 + 1][1] + get()[1] + (holder.value or 0)
    old[i % 64 + 1] = {i}
    if i % 50 == 0 then
      set({i})
      setmetatable(holder, {__index = {value = i}})
    end
    if i % 1000 == 0 then collectgarbage("step") end
  end
  print(sum)

  local weak, alive = setmetatable({}, {__mode = "v"}), 0
  local function refill() weak.item = {} end
  collectgarbage("stop")
  for i = 1, 5000 do
    if i % 1000 == 1 then refill() end
    if i % 1000 == 600 then collectgarbage() end
    if weak.item then alive = alive + 1 end
  end
  collectgarbage("restart")
  print(alive)
end

AtExit = setmetatable({}, {__gc = function()
  local sum = 0
  for i = 1, 5000 do sum = sum + i end
  print("closing", sum)
end})
