"""Writes a random program, which always ends, from a seed."""

import random

ATOMS = ["0", "1", "2", "3", "7", "-1", "255", "63", "2305843009213693951", "-2305843009213693952",
         "(1 << 70)", "0.5", "-0.0", "3.25", "1e38", "1e-38", "1e300", "(0 / 0)"]
ODDITIES = ["nil", "true", '"text"', "[1]"]
ARITHMETIC = ["+", "+", "-", "-", "*", "/", "//", "%"]
BITWISE = ["&", "|", "^"]
COMPARISONS = ["==", "!=", "<", "<=", ">", ">="]
FUNCTIONS = 4

# `tame` bounds what is stored, so that integers do not grow for ever.
PROLOGUE = """
fn tame(x) => type(x) == "int" and abs(x) > 1 << 90 ? x % 1000003 : x;
fn whole(x) => abs(x) < 1e30 ? floor(x) : 1;
class A {
  init(x) { self.x = x; }
  get() => self.x;
  set(x) { self.x = x; }
  mix(n) => self.x - n;
}
class B extends A {
  let y;
  mix(n) => super.mix(n) * 2;
}
class C {
  let y;
  init(x) { self.x = x; }
  get() => [self.x][0];
  set(x) { self.y = self.x; self.x = x; }
  mix(n) => n;
}
let objects = [A(1), B(2.5), C(3)];
let items = [1, 2, 3, 4.5];
let table = {0: 0, 1: 1, 2: 2, 3: 3};
let shared = 1;
let constant = 5;
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.variables = []
        self.callable = 0
        self.names = 0

    def choose(self, *makers):
        return self.random.choice(makers)()

    def pick(self, options):
        return self.random.choice(options)

    def scoped(self, make):
        """Calls `make` with the name of a new variable, which is in scope meanwhile."""
        self.names += 1
        self.variables.append(f"v{self.names}")
        text = make(self.variables[-1])
        self.variables.pop()
        return text

    def index(self, size):
        return self.pick([str(self.random.randrange(size)), f"turn % {size}"])

    def object(self):
        return f"objects[{self.index(3)}]"

    def place(self):
        return self.pick(self.variables * 2 + [
            "shared", f"{self.object()}.x", f"items[{self.index(4)}]", f"table[{self.index(4)}]"])

    def condition(self, depth):
        def compare():
            return f"{self.value(depth)} {self.pick(COMPARISONS)} {self.value(depth)}"

        return self.choose(
            compare, compare,
            lambda: f"turn % {self.random.randint(2, 9)} == 1",
            lambda: f"turn > {self.random.randint(5, 40)}",
            lambda: f"not ({compare()} {self.pick(['and', 'or'])} {compare()})")

    def value(self, depth):
        if depth <= 0:
            if self.random.random() < 0.01:
                return self.pick(ODDITIES)
            return self.pick([self.place(), self.place(), self.pick(ATOMS), "turn", "constant"])

        def inner():
            return self.value(depth - self.random.randint(1, 2))

        def binary():
            return f"({inner()} {self.pick(ARITHMETIC)} {inner()})"

        def call():
            if not self.callable:
                return inner()
            return f"f{self.random.randrange(self.callable)}(turn, {inner()})"

        def function():
            return self.scoped(lambda name: f"fn({name}) {{ {self.simple(0)} return {inner()}; }}")

        return self.choose(
            binary, binary, binary, binary, call,
            lambda: f"(whole({inner()}) {self.pick(['<<', '>>'])} turn % 70)",
            lambda: f"(~whole({inner()}) {self.pick(BITWISE)} whole({inner()}))",
            lambda: f"{self.pick(['-', 'abs', 'sqrt', 'floor', 'float'])}({inner()})",
            lambda: f"({self.condition(depth - 1)} ? {inner()} : {inner()})",
            lambda: f"{self.object()}.{self.pick(['get()', f'mix({inner()})'])}",
            lambda: f"{self.pick('ABC')}({inner()}).mix({inner()})",
            lambda: f"[{inner()}, {inner()}][{self.index(2)}]",
            lambda: f"{function()}({inner()})",
            lambda: f"[{function()}][0]({inner()})",
            lambda: f"escape(fn(k) => ({self.condition(0)} and k({inner()})) or {inner()})")

    def simple(self, depth):
        place = self.place()
        return self.choose(
            lambda: f"{place} = tame({self.value(depth)});",
            lambda: f"{place} {self.pick(ARITHMETIC)}= {self.value(depth)}; "
                    f"{place} = tame({place});",
            lambda: f"{place} = whole({place}); {place} {self.pick(BITWISE)}= turn;",
            lambda: f"{self.object()}.set(tame({self.value(depth)}));")

    def block(self, depth, in_loop):
        return " ".join(self.statement(depth, in_loop) for _ in range(self.random.randint(1, 3)))

    def statement(self, depth, in_loop):
        if depth == 0:
            return self.simple(2)

        def body(in_loop=in_loop):
            return f"{{\n{self.block(depth - 1, in_loop)}\n}}"

        start = self.value(1)
        jumps = [f"return tame({start})", "throw turn"] + ["break", "continue"] * in_loop
        return self.choose(
            lambda: self.simple(3),
            lambda: f"if {self.condition(1)} {body()} else {body()}",
            lambda: f"if {self.condition(0)} {{ {self.pick(jumps)}; }}",
            lambda: self.scoped(lambda name: f"{{ let {name} = {start}; {body()} }}"),
            lambda: self.scoped(lambda name: f"for {name} in 0..turn % 4 {body(True)}"),
            lambda: self.scoped(lambda name: f"for {name} in [{start}, 2] {body(True)}"),
            lambda: f"try {body()} catch error {body()}",
            lambda: f"if turn == {self.random.randint(10, 30)} {{ constant = 6.5; "
                    f"fn {self.pick('ABC')}.mix(n) => n + {self.pick(ATOMS)}; }}")

    def program(self):
        lines = [PROLOGUE]
        for number in range(FUNCTIONS):
            self.callable = number
            lines.append(self.scoped(lambda name: f"fn f{number}(turn, {name}) {{\n"
                                     f"{self.block(2, False)}\nreturn {self.value(2)};\n}}"))
        lines.append("for turn in 0..40 * int(args[0]) {")
        for number in range(FUNCTIONS):
            lines.append(f"  try {{ print(f{number}(turn, turn)); }} catch e {{ print(e); }}")
        lines.append("""  print(shared, items, table, map(objects, fn(object) => object.x));
          if turn % 8 == 7 { shared = turn; items = [4, 3, 2, 1]; objects = [B(1), C(2), A(3)]; }
        }""")
        return "\n".join(lines)


def generate(seed):
    return Generator(seed).program()
