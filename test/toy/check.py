#!/usr/bin/env python3
"""Checks yk-toy-plain against expected results, and yk-toy against yk-toy-plain."""

import argparse
import math
import operator
import os
import pty
import subprocess
import sys
import tempfile
from pathlib import Path

from generate import generate

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "support"))
import jit_modes  # noqa: E402

# The programs are too short to reach the default thresholds in a mode that does not scale them up.
MODES = [mode for mode in jit_modes.MODES if mode != "serial"]

OPERATORS = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv,
    "%": operator.mod, "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt,
    ">=": operator.ge, "<<": operator.lshift, ">>": operator.rshift,
}
INTEGERS = [sign * (magnitude + offset) for magnitude in (1, 2**31, 2**53, 2**61, 2**64)
            for offset in (-1, 0, 1) for sign in (1, -1)]
# The floats lie on both sides of each edge of the range that needs no box.
NUMBERS = INTEGERS + [0.0, -0.0, 1.5, -2.0**53, 2.0**61, 5e-324, 1e-300, 1e300, 2.0**-127, 2.0**129,
                      math.nextafter(2.0**-127, 0), math.nextafter(2.0**129, 0)]

SYNTAX_ERRORS = {
    "let = 1": "1:5: error: expected a name, found '='",
    "print(1) print(2)": "1:10: error: expected ';', found 'print'",
    "if true {": "1:10: error: expected '}', found the end of the program",
    'let é = "open': "1:9: error: this string has no closing quote on its line",
    r'"\q"': "1:2: error: unknown escape",
    "12abc": "1:1: error: malformed number",
    "print(“x”)": "1:7: error: unexpected character",
    "let\u00a0x": "1:4: error: unexpected character",
    "1 < 2 < 3": "1:7: error: comparisons do not chain",
    "f() = 1": "1:5: error: only a variable, a field or an element can be assigned",
    "while true { fn() { break; }() }": "1:21: error: break is outside a loop",
    "fn f(a, a) {}": "1:9: error: there is already a parameter called a",
    "self.x": "1:1: error: self is outside a method",
    "class A { f() => super.f(); }": "1:18: error: super is outside a class that extends",
    "class A { init() { return 1; } }": "1:20: error: init cannot return a value",
    "{ class A {} }": "1:9: error: a class must be declared at the top level",
    "{ let x; fn Error.f() => x; }": "1:26: error: a method cannot capture the local variable x",
}

FAILS_WHEN_HOT = """\
class Account {
  share(n) => 1 + 100 // n;
}
fn tail(n) => Account().share(n);
fn outer(n) { return map([n], fn(m) => 0 + tail(m)); }
let turns = 500 * int(args[0]);
for i in 1..turns + 1 {\touter(turns - i); }
"""
STACK_TRACE = """\
test.toy:2:23: error: division by zero
    share(n) => 1 + 100 // n;
                        ^
  in Account.share at test.toy:2:23
  in <fn> at test.toy:5:44
  in map at <library>:"""

PROMPT_SESSION = """\
fn sum(n) {
  let total = 0;
  for i in 0..n { total = total + 2; }
  return total;
}
sum(3000)
nonsense(
1)
"text"
fn +(a, b) => a - b;
sum(3000)
"""

TEMPORARIES = """\
class Pair {
  init(x, y) { self.x = x; self.y = y; }
  plus(other) => Pair(self.x + other.x, self.y + other.y);
}
fn adder(n) => fn(m) => n + m;
let total = 0;
for i in 0..200000 { total += Pair(i, 1).plus(Pair(2, i)).x + [i, 2][0] + adder(i)(3); }
print(total, collections() == 0);
"""


class Checker:
    def __init__(self, options):
        self.options = options
        self.failed = False
        self.interpreters = [[options.plain]]
        if options.jit:
            self.interpreters += [[options.jit], [options.jit, "--no-jit"]]

    def expect(self, name, output, *parts):
        for part in parts:
            if part not in output:
                print(f"{name}: expected {part!r} in:\n{output[-2000:]}", file=sys.stderr)
                self.failed = True

    def command(self, arguments, *parts, status=0, stdin=""):
        """Checks a short run of each build, which need not get hot."""
        for interpreter in self.interpreters:
            result = subprocess.run([*interpreter, *arguments], input=stdin.encode(),
                                    capture_output=True, timeout=jit_modes.TIMEOUT_SECONDS)
            output = (result.stdout + result.stderr).decode(errors="replace")
            self.expect(f"{interpreter} {arguments} {stdin[:40]}",
                        f"{output}status {result.returncode}\n", *parts, f"status {status}\n")

    def program(self, name, source, *parts, status=0, modes=MODES, stress=True):
        """Checks that a hot program prints `parts`, and does the same however it is run."""
        Path("test.toy").write_text(source)

        def runner(*command):
            return lambda settings: jit_modes.run(
                [*command, "test.toy", settings["TEST_SCALE"]], settings)

        plain, once = runner(self.options.plain), {"TEST_SCALE": "1"}
        expected = plain(once)
        self.expect(name, expected, *parts, f"\nstatus {status}\n")
        jit = self.options.jit
        others = [[self.options.plain, "--gc-stress"]] if stress else []
        for command in others + ([[jit, "--no-jit"]] if jit else []):
            if runner(*command)(once) != expected:
                print(f"{name}: differs under {command}", file=sys.stderr)
                self.failed = True
        if jit:
            self.failed |= not jit_modes.agrees(name, plain, runner(jit), modes, status)
        if jit and stress:
            self.failed |= not jit_modes.agrees(f"{name} --gc-stress", plain,
                                                runner(jit, "--gc-stress"), ["eager"], status)

    def programs(self):
        harness = (HERE / "harness.toy").read_text()
        for path in sorted(HERE.glob("programs/*.toy")):
            text = path.read_text()
            count = text.count("check(fn")
            self.program(path.name, f'{harness}{text}print(checks, "passed");', f"{count} passed")

    def arithmetic(self):
        """Compares each operator, at the edges of each representation, with Python's."""
        source, expected = ["let numbers;"], []
        for sign, function in OPERATORS.items():
            lefts = INTEGERS if sign in ("//", "%", "&", "|", "^", "<<", ">>") else NUMBERS
            rights = [0, 1, 2, 30, 60, 61, 62, 63, 64, 99] if sign in ("<<", ">>") else lefts
            if sign in ("//", "%"):
                rights = [right for right in rights if right]
            source.append(f"""
                for a in {lefts} {{ for b in {rights} {{
                  let c = a {sign} b;
                  print(type(c) == "float" ? format("%.17e", c) : c);
                }} }}""")
            results = [function(left, right) for left in lefts for right in rights]
            expected.append("".join(
                f"{result:.17e}\n" if isinstance(result, float) else f"{result}\n".lower()
                for result in results))
        self.program("arithmetic", "".join(source), *expected)

    def allocation_removal(self):
        """Instances, arrays and closures that do not escape a trace never fill the heap."""
        self.expect("plain", jit_modes.run([self.options.plain, "-e", TEMPORARIES], {}),
                    "60000700000 false\n")
        if self.options.jit:
            output = jit_modes.run([self.options.jit, "-e", TEMPORARIES], jit_modes.SERIAL)
            self.expect("jit", output, "60000700000 true\n")

    def errors(self):
        for source, message in SYNTAX_ERRORS.items():
            self.command(["-e", source], f"<code>:{message}", status=1)
        self.command(["-e", 'throw Error("no")'], "1:1: error: Error: no\n", status=1)
        self.command(["-e", "\nsort([1, nil], (<))"],
                     "<code>:2:1: error: cannot apply < to nil and int", status=1)
        self.command(["-e", "class A extends pi {}"], "expected a class, not float", status=1)
        self.program("stack trace", FAILS_WHEN_HOT, STACK_TRACE,
                     "  in <main> at test.toy:7:25\n\n", status=1)

    def limits(self):
        for nested in ["(" * 99999, "[" * 99999, "{" * 99999, "-" * 99999, "not " * 99999,
                       "fn() => " * 99999, "1" + " + 1" * 99999, "f" + "()" * 99999,
                       "if 1 {} else " * 99999]:
            self.command([], "nested too deeply", status=1, stdin=nested)
        for source, message in {"array(1 << 40)": "out of memory",
                                "bytes(1 << 40)": "out of memory",
                                "1 << (1 << 40)": "the integer is too large",
                                "pow(3, 1 << 70)": "the integer is too large",
                                'format("%9999d", 1)': "at most 999"}.items():
            self.command(["-e", source], message, status=1)
        self.command(["-e", "let a = []; for i in 0..99999 { a = [a]; } print(a)"], "[...]")
        for padding in (0, 900):
            self.program(f"runaway recursion under {padding} operators", f"""
                let depth = 0;
                fn dive() {{ depth += 1; return 1 + {"- " * padding}dive(); }}
                try {{ dive(); }} catch error {{ print(error, "at", depth); }}
                for i in 0..50000 * int(args[0]) {{ depth += 1; }}
                dive();""", "stack overflow at", "error: stack overflow", "  ...\n", status=1,
                         stress=False)

    def command_line(self):
        self.command(["--help"], "usage: yk-toy")
        self.command(["--fast"], "unknown option --fast", status=2)
        self.command(["-e"], "-e needs some code", status=2)
        self.command(["absent.toy"], "cannot read absent.toy: No such file", status=2)
        self.command(["."], "cannot read .: Is a directory", status=2)
        self.command(["-e", "print(args); exit(3)", "a b", "-e"], '["a b", "-e"]', status=3)
        self.command([], "42", stdin="print(6 * 7)")
        self.command(["-e", "write([read_line(), read_line(), read_line()])"], '["a", "b", nil]',
                     stdin="a\r\nb")
        self.command(["-e", 'write_file("é x", "a\\x00b"); print(len(read_file("é x")))'], "3\n")
        self.command(["-e", 'write_file("absent/x", "")'], "cannot write absent/x", status=1)
        self.command(["-e", "print(clock() <= clock(), time() > 1e9)"], "true true")
        for ending in ("\r\n", "\r"):
            Path("mon café.toy").write_bytes(
                ending.join(["\ufeff# note", 'let é = "ü";', "print(é, nil + 1);"]).encode())
            self.command(["mon café.toy"], "mon café.toy:3:14: error", "nil + 1);\n", status=1)
        self.command(["-i"], "\n6000\n", '\n"text"\n', "\n-6000\n", "nonsense is not defined",
                     stdin=PROMPT_SESSION)
        self.line_editing()

    def line_editing(self):
        terminal, other_end = pty.openpty()
        with subprocess.Popen(self.interpreters[-1], stdin=other_end, stdout=other_end,
                              env=os.environ | {"TERM": "xterm"},
                              start_new_session=True) as process:
            def read_until(text):
                output = b""
                while text not in output:
                    output += os.read(terminal, 1)

            os.close(other_end)
            read_until(b"> ")
            os.write(terminal, b"11 * 3\x011\n")  # Ctrl-A goes to the start of the line.
            read_until(b"333")
            read_until(b"> ")
            os.write(terminal, b"\x04")  # Ctrl-D
            self.expect("end of input", f"status {process.wait(timeout=10)}", "status 0")

    def generated(self):
        for seed in range(self.options.seed, self.options.seed + self.options.count):
            self.program(f"seed {seed}", generate(seed), modes=["eager", "stress"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["programs", "arithmetic", "errors", "limits",
                                          "command_line", "generated", "allocation_removal"])
    parser.add_argument("--plain", type=os.path.abspath, required=True)
    parser.add_argument("--jit", type=os.path.abspath)
    parser.add_argument("--seed", type=int, default=0, help="of the first generated program")
    parser.add_argument("--count", type=int, default=25, help="of generated programs")
    options = parser.parse_args()
    checker = Checker(options)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        getattr(checker, options.check)()
    return int(checker.failed)


if __name__ == "__main__":
    sys.exit(main())
