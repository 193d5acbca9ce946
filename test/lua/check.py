#!/usr/bin/env python3
"""Compares yk-lua, in each mode of the JIT, with stock Lua."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generate import write_batch

TEST = Path(__file__).resolve().parents[1]
sys.path.append(str(TEST / "support"))
import jit_modes  # noqa: E402

DEBIAN_MODULES = {
    "LUA_PATH": "/usr/share/lua/5.1/?.lua;/usr/share/lua/5.1/?/init.lua;;",
    "LUA_CPATH": "/usr/lib/x86_64-linux-gnu/lua/5.4/?.so;;",
}
RUN_AGAIN = "local run = loadfile(arg[0]) for _ = 2, tonumber(os.getenv('TEST_SCALE')) do run() end"
PROGRAMS_PER_PROCESS = 50
ENDLESS_LOOPS = [
    "while true do end",
    "repeat until false",
    "local done = false; repeat until done",
    "local n = 0; repeat n = n + 1 until n < 0",
    "::again:: goto again",
    "for _ = 1, math.maxinteger do end",
    "for _ = 0.0, math.huge do end",
    "for _ in function() return 1 end do end",
    "for _ in rawequal, 1, 1 do end",
    "local t = {1, 2}; while true do for _, v in ipairs(t) do t[1] = math.abs(v) end end",
    "local function spin() return spin() end; spin()",
    "local a, b; function a(n) return b(n + 1) end; function b(n) return a(n) end; a(0)",
    "local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end; fib(99)",
]


def agrees(options, name, run, status=0):
    """`run` takes an interpreter and environment variables."""
    return jit_modes.agrees(
        name, lambda settings: run(options.build / "bin" / options.plain,
                                   settings | {"YK_JITC": "none"}),
        lambda settings: run(options.build / "bin" / options.jit, settings),
        options.mode or jit_modes.MODES, status)


def script_agrees(options, name, arguments, status=0, repeat=False):
    def run(lua, settings):
        first = ["-e", RUN_AGAIN] if repeat else []
        # Messages start with argv[0].
        return jit_modes.run(["lua", *first, *arguments], settings | DEBIAN_MODULES, executable=lua)

    return agrees(options, name, run, status)


def check_script(options):
    return script_agrees(options, options.arguments[0], options.arguments, options.status,
                         options.repeat)


def check_interrupt(options):
    def stops(loop):
        def run(lua, settings):
            command = [lua, "-e", f"print() io.flush() {loop}"]
            with subprocess.Popen(command, env=os.environ | settings, text=True,
                                  stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
                process.stdout.readline()
                time.sleep(0.04 * int(settings["TEST_SCALE"]))
                process.send_signal(signal.SIGINT)
                try:
                    _, errors = process.communicate(timeout=10)
                except subprocess.TimeoutExpired:
                    process.kill()
                    return "still running"
            return f"interrupted: {'interrupted!' in errors}\nstatus {process.returncode}\n"

        return agrees(options, loop, run, status=1)

    return all([stops(loop) for loop in ENDLESS_LOOPS])


def check_generated(options):
    seeds = range(options.seed, options.seed + options.count)
    failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        file = options.keep or Path(scratch, "generated.lua")
        for first in range(0, len(seeds), PROGRAMS_PER_PROCESS):
            batch = seeds[first:first + PROGRAMS_PER_PROCESS]
            file.write_text(write_batch(batch))
            failed += not script_agrees(options, f"--seed {batch[0]} --count {len(batch)}", [file])
    print(f"{len(seeds)} programs; {failed} batches failed")
    return not failed


def check_official(options):
    def run(lua, settings):
        result = jit_modes.run([lua, "-e_U=true", "all.lua"], settings, timeout=1800,
                               cwd=options.folder)
        # The rest of what they print holds times and random seeds.
        passed = "final OK !!!" in result and result.endswith("\nstatus 0\n")
        return "passed\nstatus 0\n" if passed else "\n".join(result.splitlines()[-20:])

    if not (options.folder / "all.lua").exists():
        sys.exit(f"{options.folder} has no all.lua")
    passed = agrees(options, "all.lua", run)
    print("Lua's tests", "passed" if passed else "failed")
    return passed


def main():
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--build", type=lambda text: Path(text).resolve(), metavar="DIR",
                        default=TEST.parent / "build")
    common.add_argument("--jit", default="yk-lua", metavar="PROGRAM", help="or yk-lua55")
    common.add_argument("--plain", default="stock-lua", metavar="PROGRAM",
                        help="what to compare it with, which runs with the JIT off")
    common.add_argument("--mode", choices=jit_modes.MODES, action="append", help="default: all")
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)

    def command(name, check, summary):
        subparser = commands.add_parser(name, parents=[common], help=summary)
        subparser.set_defaults(check=check)
        return subparser

    script = command("script", check_script, "run one Lua program")
    script.add_argument("--status", type=int, default=0, help="its exit status")
    script.add_argument("--repeat", action="store_true",
                        help="run it TEST_SCALE times, until a background compiler has caught up")
    script.add_argument("arguments", nargs=argparse.REMAINDER)
    command("interrupt", check_interrupt, "stop endless loops with Ctrl-C")
    generated = command("generated", check_generated, "run random programs")
    generated.add_argument("--seed", type=int, default=1, help="of the first program")
    generated.add_argument("--count", type=int, default=100)
    generated.add_argument("--keep", type=Path, metavar="FILE", help="for the last batch")
    command("official", check_official, "run Lua's own tests").add_argument("folder", type=Path)
    options = parser.parse_args()
    return 0 if options.check(options) else 1


if __name__ == "__main__":
    sys.exit(main())
