"""Random Lua programs whose output depends on their seed alone.

Each is one hot loop over a few variables, which is started again after every error. Most of what
it does keeps to one type, so that traces form; now and then it changes a type, a metatable or an
alias under them. Every result goes into a hash. Nothing depends on addresses or on the order of
string keys, which differ between runs of stock Lua.

A template names the rules that fill it in: `$int` is a random line of RULES["int"].
"""

import random
import re

ITERATIONS = 240
MAX_DEPTH = 4

# Past MAX_DEPTH a rule's line is taken from its leaves: those that do not lead back to it.
LEAVES = {
    "int": ["$ivar", "$ivar", "i", "i", "$small", "$small", "$edge", "#$array", "#s"],
    "num": ["$nvar", "$nvar", "$ivar", "$float", "i * 0.5", "$object.$field"],
    "cond": ["i % $small == 0", "i > $moment", "i & $small == 1", "$ivar < $ivar", "a == b"],
    "str": ["s", "'abc'", "'12'", "''"],
    "any": ["nil", "true", "false", "$ivar", "$nvar", "s", "$array", "$object", "$function"],
    "statement": ["$ivar = $ivar + $small", "$nvar = i + $float", "mix($nvar)"],
}
RULES = {
    "small": ["1", "2", "3", "4", "5", "7", "8", "13"],
    "moment": ["3", "60", "101", "150", "199", str(ITERATIONS - 1)],
    "edge": ["0", "(-1)", "63", "64", "(-64)", "255", "0x7fffffff", "0x80000000", "(1 << 53)",
             "math.maxinteger", "math.mininteger", "(-7)"],
    "float": ["0.0", "(-0.0)", "0.5", "(-1.5)", "3.0", "0.1", "2.25", "2^53", "2^63", "(-2^63)",
              "1e308", "5e-324", "math.huge", "(0/0)"],
    "ivar": ["j", "k", "m", "upInt", "GlobalInt"],
    "nvar": ["x", "y", "upNum", "GlobalNum"],
    "array": ["a", "b"],
    "object": ["o", "p"],
    "field": ["u", "v", "w"],
    "function": ["f", "g"],
    "compare": ["<", "<=", "==", "~=", ">", ">="],
    "index": ["$small", "i % 8 + 1", "$ivar % 8 + 1", "$ivar & 15", "(i % 4 + 1.0)"],
    "rare": ["i == $moment", "i == $moment", "i % 37 == $small", "i % 61 == 60"],
    "int": [
        "($int + $int)", "($int - $int)", "($int * $int)", "($int // $small)", "($int % $small)",
        "($int // ($int | 1))", "($int % ($int | 1))", "($int // -$small)", "($int & $int)",
        "($int | $int)", "($int ~ $int)", "($int << $int)", "($int >> $int)", "($int >> $small)",
        "(- $int)", "(~$int)", "($cond and $int or $int)", "(math.tointeger($num) or $int)",
        "math.abs($int)", "math.min($int, $int)", "(s:byte($index) or 0)",
        "select('#', table.unpack($array, 1, i % 4))", "count($any, $any)", "depth(i % 6, $int)",
    ],
    "num": [
        "($num + $num)", "($num - $num)", "($num * $num)", "($num / $num)", "($num // 1.5)",
        "($num % $float)", "($num % $small)", "($num ^ 2)", "(- $num)", "$int", "$int",
        "($array[$index] or $num)", "math.floor($num)", "math.ceil($num)", "math.abs($num)",
        "math.sqrt($num)", "math.max($num, $num)", "math.fmod($num, $small)", "$function($num)",
        "$object:get($num)", "($object + $num)", "($cond and $num or $num)", "('10' + $int)",
        "select(i % 2 + 1, $num, $num)", "(resume($int))",
    ],
    "cond": [
        "$int $compare $int", "$num $compare $num", "$num $compare $small", "$str $compare $str",
        "not ($cond)", "($cond and $cond)", "($cond or $cond)", "$any == $any", "$array[$index]",
        "math.type($num) == 'float'", "math.ult($int, $int)", "$object < $object",
    ],
    "str": ["($str .. $int)", "($str):sub($small, -$small)", "($str):upper()", "type($any)",
            "string.char($int & 127)", "($str .. $str)"],
    "any": ["$num", "$str", "($cond)"],
    "block": ["$statement", "$statement\n$statement", "$statement\n$statement\n$statement"],
    "statement": [
        "$ivar = $int", "$ivar = $int", "$nvar = $num", "$nvar = $num", "x, y = y, x",
        "j, k, m = k, m, j", "s = ($str):sub(-12)", "mix($num)", "mix($any)",
        "$array[$index] = $num", "$array[$index] = $num", "$object.$field = $num",
        "a[$index], b[$index] = $num, a[$index]", "$object[fields[i % 3 + 1]] = $num",
        "table.insert($array, $int) if #a > 20 then table.remove(a) end",
        "if $cond then\n$block\nend", "if $cond then\n$block\nelse\n$block\nend",
        "if $rare then $upset end", "if $rare then $upset end", "if $rare then $upset end",
        "for m = $small, i % 6 do\n$block\nend", "for x = 1.5, 0, -0.75 do\n$block\nend",
        "for k = math.maxinteger - 1, math.maxinteger do\n$block\nend",
        "for _ = 1, 3 do\n$block\nif $cond then break end\nend",
        "do local left = i % 3 repeat\n$block\nleft = left - 1 until left < 0 end",
        "for k, y in ipairs($array) do if k > 4 then break end\n$block\nend",
        "do local n = 0 for _ in pairs($object) do n = n + 1 end mix(n) end",
        "do local t = {$num, $num, u = $num} mix(t[i % 3]) if $rare then a = {t.u, t[1]} end end",
        "do local x = $num local function bump(d) x = x + d return x end bump($num) mix(x)\n"
        "if $rare then g = bump end end",
        "mix(select(2, pcall(function()\n$block\nif $cond then error($any) end end)))",
        "coroutine.wrap(function()\n$block\ncoroutine.yield() end)()",
        "do local _ <close> = setmetatable({}, {__close = function() j = j + 1 end})\n$block\nend",
    ],
    "upset": [
        "a = b", "a, b = b, a", "b = {$num, $num, $num}", "p = o", "o, p = p, o", "f = g",
        "o = setmetatable({w = $num, u = $num}, Base)", "$object.$field = nil",
        "$object['key' .. i] = i", "$array[$index] = nil", "$array[i * 100] = i",
        "setmetatable($object, Derived)", "setmetatable($object, Base)",
        "setmetatable($array, {__index = function(_, key) return key < 12 and key or nil end})",
        "Base.get = function(self, n) return n - self.$field end", "Derived.get = nil",
        "Base.$field = $num", "Base.__newindex = function(t, key) rawset(t, key, 7) end",
        "Derived.__index = function(_, key) upInt = upInt + 1 return Base[key] end",
        "$function = function(n) upNum = n return $int end", "$nvar = '3'", "$nvar = $float",
        "f = load('return ... * ' .. i)", "_ENV['Global' .. i] = i", "mix($any + 1)",
        "mix($int // (i - i))", "mix($num | 1)", "error('at ' .. i)", "depth(150, i)",
        "collectgarbage()", "collectgarbage('step')", "collectgarbage('generational')",
    ],
}

PROGRAM = """
local mix = ...
local upInt, upNum, start, fields = $small, 0.5, 1, {'u', 'v', 'w'}
GlobalInt, GlobalNum = $edge, 2
local Base = {u = 1, v = 2, w = 3.5, get = function(self, n) return self.u + n end,
  __add = function(self, n) return self.v - n end, __lt = function(l, r) return l.u < r.v end}
Base.__index = Base
local Derived = setmetatable({get = function(self, n) return self.w * n end,
  __add = function(_, n) return n end, __lt = Base.__lt}, Base)
Derived.__index = Derived
local o, p = setmetatable({u = 4, v = 1.5}, Base), setmetatable({w = 2}, Derived)
local a, b = {1, 2, 3, 4, 5, 6, 7, 8}, {0.5, 1.5, 2.5, 3.5}
local function f(n) upInt = upInt + 1 return n + $small end
local function g(n) a[$small] = n return o.$field end
local function count(...) return select('#', ...) + #{...} end
local function depth(n, sum) if n == 0 then return sum end return depth(n - 1, sum ~ n) + 1 end
local resume = coroutine.wrap(function(n)
  while true do upInt = upInt + 1 n = coroutine.yield(n % 9) end
end)
local function run()
  local j, k, m, x, y, s = $small, $edge, start, 1.5, $small, 'text'
  for i = start, ITERATIONS do
    start = i + 1
$block
$block
$block
    mix(j ~ k ~ m) mix(x)
  end
  mix(y) mix(s)
end
while start <= ITERATIONS do mix(select(2, pcall(run))) end
for i = 0, 16 do mix(a[i]) mix(b[i]) end
for _, field in ipairs(fields) do mix(o[field]) mix(p[field]) end
mix(upInt) mix(upNum) mix(GlobalInt) mix(GlobalNum)
""".replace("ITERATIONS", str(ITERATIONS))

DRIVER = """
local hash
local function mix(value)
  local kind, bits = math.type(value) or type(value), 0
  if kind == 'integer' then bits = value
  elseif kind == 'float' then -- A NaN's sign depends on the C compiler.
    bits = value == value and string.unpack('j', string.pack('n', value)) or 1
  elseif kind == 'string' then
    for i = 1, #value do bits = bits * 31 + value:byte(i) end
  elseif value then bits = 1 end
  hash = (hash ~ bits) * 0x100000001b3 + (hash >> 29) + #kind
end
local function run(seed, source)
  hash = 0
  collectgarbage('incremental', seed % 3 == 0 and 100 or 200)
  assert(load(source, '=program', 't', setmetatable({}, {__index = _G})))(mix)
  print(seed, hash)
  io.flush()
end
"""


def expand(template, rng, depth=0):
    def fill(match):
        rule = match[1]
        stop = rule in LEAVES and rng.randrange(MAX_DEPTH) < depth - 1
        return expand(rng.choice((LEAVES if stop else RULES)[rule]), rng,
                      depth + (rule != "block"))

    return re.sub(r"\$([a-z]+)", fill, template)


def write_batch(seeds):
    """A Lua script that loads each seed's program in turn and prints its hash."""
    programs = [f"run({seed}, [==[{expand(PROGRAM, random.Random(seed))}]==])\n" for seed in seeds]
    return DRIVER + "".join(programs)
