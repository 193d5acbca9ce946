-- Searches for random patterns, some of them malformed, in random subjects.
math.randomseed(7)
local items = {"a", "b", "ab", " ", "\0", ".", "%a", "%s", "%.", "%d", "%A", "[ab]", "[^a]", "[a-c%d]",
  "(", ")", "()", "(.-)", "(a)", "*", "+", "-", "?", "$", "^", "%b()", "%f[%a]", "%1", "%", "[", "]"}
local letters = {"a", "a", "b", "c", " ", ".", "1", "\0", "(", ")", "$", "^", "*", "-"}

local function joinRandom(parts, most)
  local chosen = {}
  for i = 1, math.random(0, most) do chosen[i] = parts[math.random(#parts)] end
  return table.concat(chosen)
end

local function allMatches(subject, pattern, init)
  local found = {}
  for first, second in subject:gmatch(pattern, init) do
    found[#found + 1] = first .. "|" .. tostring(second)
  end
  return table.concat(found, ",")
end

local sum, failures = 0, 0
local function note(succeeded, ...)
  local text = table.concat({...}, ";")
  for i = 1, #text do sum = (sum * 31 + text:byte(i)) % 1000000007 end
  if not succeeded then failures = failures + 1 end
end

for round = 1, 4000 do
  local subject, pattern, init = joinRandom(letters, 14), joinRandom(items, 5), math.random(-2, 5)
  note(pcall(string.find, subject, pattern, init))
  note(pcall(string.match, subject, pattern))
  note(pcall(string.gsub, subject, pattern, "<%0>", round % 7))
  note(pcall(allMatches, subject, pattern, init))
  if round % 500 == 0 then print(round, sum, failures) end
end
