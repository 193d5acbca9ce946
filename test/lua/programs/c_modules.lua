-- Debian's C modules load, and call back into hot Lua code.
local lfs, lpeg = require "lfs", require "lpeg"

local function apply(left, operator, right)
  if operator == "+" then return left + right end
  return left * right % 1000003
end
local grammar = lpeg.P({
  "sum",
  sum = lpeg.Cf(lpeg.V("product") * lpeg.Cg(lpeg.C("+") * lpeg.V("product")) ^ 0, apply),
  product = lpeg.Cf(lpeg.V("atom") * lpeg.Cg(lpeg.C("*") * lpeg.V("atom")) ^ 0, apply),
  atom = lpeg.R("09") ^ 1 / tonumber + "(" * lpeg.V("sum") * ")",
})
local total = 0
for i = 1, 5000 do total = total + grammar:match(("%d*(3+%d)+7*%d"):format(i, i % 9, i % 31)) end
print(total)

local folder, bytes = arg[0]:match("^(.*)/") or ".", 0
for _ = 1, 100 do
  for name in lfs.dir(folder) do
    if name:find("%.lua$") then bytes = bytes + lfs.attributes(folder .. "/" .. name, "size") end
  end
end
print(bytes)
