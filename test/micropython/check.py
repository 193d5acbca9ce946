#!/usr/bin/env python3
"""Compares yk-micropython with the unpatched MicroPython."""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import jit_modes  # noqa: E402

UPSTREAM_MODES = ("default", "eager")
# These crash or hang without the JIT too, and MicroPython's runner skips them.
NEEDS_GIL = "thread/mutate_*"
# The slow tests mostly sleep.
WORKERS = 3
REPEATED_MODES = ("eager", "stress")
ADDRESS = re.compile(r"\b(0x)?[0-9a-f]{8,12}\b(?=>)")
REPEAT = """
import sys
code = compile(open(sys.argv[1]).read(), "test", "exec")
names = {"__name__": "__main__"}
for _ in range(6):
    try:
        exec(code, names)
    except BaseException as error:
        print(type(error))
"""
SPIN = """
try:
    i = 0
    while True:
        i += 1
        if i == 1000000:
            print("spinning")
except KeyboardInterrupt:
    print("interrupted", i >= 1000000)
"""


def upstream_tests(options):
    return [str(file.relative_to(options.tests))
            for file in sorted(options.tests.glob(f"{options.folder}/*.py"))
            if not file.match(NEEDS_GIL)]


def passes_upstream(program, tests, test, settings):
    """Asks MicroPython's own runner, which knows what may vary and what CPython prints."""
    with tempfile.TemporaryDirectory() as results:
        printed = jit_modes.run(
            [sys.executable, "run-tests.py", "--result-dir", results, test],
            settings | {"MICROPY_MICROPYTHON": str(program), "MICROPY_CPYTHON3": sys.executable},
            cwd=tests)
    return "1 tests passed" in printed


def try_upstream_test(options, name):
    """Gives its failures, and how many of its runs entered a trace."""
    tests = options.tests
    failures, traced = [], 0
    expected = jit_modes.run([options.stock, name], {}, cwd=tests)
    for mode in UPSTREAM_MODES:
        settings = jit_modes.MODES[mode]
        with tempfile.TemporaryDirectory() as scratch:
            statistics = Path(scratch, "statistics.json")
            statistics.write_text('{"trace_executions": 0}')
            actual = jit_modes.run([options.yoke, name],
                                   settings | {"YKD_LOG_STATS": str(statistics)}, cwd=tests)
            traced += json.loads(statistics.read_text())["trace_executions"] > 0
        if (actual != expected and not passes_upstream(options.yoke, tests, name, settings)
                and passes_upstream(options.stock, tests, name, {})):
            failures.append(f"{name} fails in {mode} mode:\n{actual[-1000:]}")
    return failures, traced


def check_upstream(options):
    """A test must print what the unpatched build prints, or pass if that build passes."""
    names = upstream_tests(options)
    with ThreadPoolExecutor(WORKERS) as pool:
        results = list(pool.map(lambda name: try_upstream_test(options, name), names))
    failures = [failure for found, _ in results for failure in found]
    traced = sum(count for _, count in results)
    print(*failures, f"{len(names)} tests, {len(failures)} failures; {traced} runs entered a trace",
          sep="\n")
    return not failures and traced > 0


def check_repeated(options):
    """Most of MicroPython's tests run each line once. Run over and over, they get traced."""
    def run(program, name, settings):
        command = [program, "-c", REPEAT, name]
        return ADDRESS.sub("", jit_modes.run(command, settings, cwd=options.tests))

    def agrees(name):
        expected = run(options.stock, name, {})
        return all(run(options.yoke, name, jit_modes.MODES[mode]) == expected
                   for mode in REPEATED_MODES)

    names = upstream_tests(options)
    with ThreadPoolExecutor(WORKERS) as pool:
        failures = [name for name, same in zip(names, pool.map(agrees, names)) if not same]
    print(*failures, f"{len(names)} tests, {len(failures)} failures", sep="\n")
    traced = run(options.yoke, names[0], jit_modes.MODES["eager"] | {"YKD_LOG_STATS": "-"})
    return not failures and re.search(r'"trace_executions": [1-9]', traced)


def check_script(options):
    plain = options.yoke if options.no_stock else options.stock
    return jit_modes.agrees(
        options.file.name,
        lambda settings: jit_modes.run([plain, options.file], settings | {"YK_JITC": "none"}),
        lambda settings: jit_modes.run([options.yoke, options.file], settings))


def check_interrupt(options):
    """Ctrl-C stops a loop that is running as a trace."""
    settings = jit_modes.SERIAL | {"YKD_LOG_STATS": "-"}
    with subprocess.Popen([options.yoke, "-c", SPIN], env=os.environ | settings, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            printed, statistics = process.communicate(timeout=jit_modes.TIMEOUT_SECONDS)
        finally:
            process.kill()
    print(printed, statistics)
    return printed == "interrupted True\n" and json.loads(statistics)["trace_executions"] > 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    commands = parser.add_subparsers(required=True)
    for name, check in ("upstream", check_upstream), ("repeated", check_repeated):
        command = commands.add_parser(name, help=check.__doc__)
        command.add_argument("folder", help="one of MicroPython's folders of tests")
        command.set_defaults(check=check)
    script = commands.add_parser("script", help="one program, in every mode of the JIT")
    script.add_argument("file", type=Path)
    script.add_argument("--no-stock", action="store_true", help="compare with the JIT off instead")
    script.set_defaults(check=check_script)
    commands.add_parser("interrupt").set_defaults(check=check_interrupt)
    options = parser.parse_args()
    options.build = options.build.absolute()
    options.tests = options.build / "examples/micropython-port/stock-micropython-tree/tests"
    options.stock = options.build / "bin/stock-micropython"
    options.yoke = options.build / "bin/yk-micropython"
    return 0 if options.check(options) else 1


if __name__ == "__main__":
    sys.exit(main())
