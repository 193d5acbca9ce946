-- Loads, heats and drops functions; the last nine tenths must need little more memory than the
-- first. Usage: [COUNT]
local count = tonumber(arg[1] or 5000)

local function peakKiB()
  local status <close> = assert(io.open("/proc/self/status"))
  return tonumber(status:read("a"):match("VmHWM:%s*(%d+)"))
end

local total, early = 0, nil
for n = 1, count do
  total = total + load("local sum = 0 for i = 1, 300 do sum = sum + i % " .. n .. " end return sum")()
  if n == count // 10 then early = peakKiB() end
end
local growth = peakKiB() - early
assert(growth < 8192, "peak memory grew by " .. growth .. " KiB")
print(total)
