"""Checks that a program behaves with the JIT, in each of its modes, as it does without."""

import difflib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

LOW_THRESHOLDS = {"YK_HOT_THRESHOLD": "2", "YK_SIDETRACE_THRESHOLD": "1"}
SERIAL = {"YKD_SERIALISE_COMPILATION": "1"}
MODES = {
    "default": {},
    "serial": SERIAL,
    "eager-background": LOW_THRESHOLDS,
    "eager": LOW_THRESHOLDS | SERIAL,
    "unoptimised": LOW_THRESHOLDS | SERIAL | {"YKD_OPT": "0"},
    "verify": LOW_THRESHOLDS | SERIAL | {"YKD_VERIFY": "1"},
    # With a lower threshold each exit would become a side trace before it was ever taken.
    "stress": LOW_THRESHOLDS | SERIAL | {"YKD_STRESS_GUARDS": "1", "YK_SIDETRACE_THRESHOLD": "20"},
}

# A short program can end before a background compiler has made its first trace. It is then run
# again with a larger TEST_SCALE, by which it may multiply its work.
BACKGROUND_SCALES = (1, 8, 64, 512, 2048)
TIMEOUT_SECONDS = 120


def run(command, settings, timeout=TIMEOUT_SECONDS, **options):
    """Gives what the command printed and its status, as text."""
    try:
        result = subprocess.run(command, env=os.environ | settings, stdin=subprocess.DEVNULL,
                                capture_output=True, timeout=timeout, **options)
    except subprocess.TimeoutExpired:
        return f"still running after {timeout} s\n"
    printed = (result.stdout + result.stderr).decode(errors="backslashreplace")
    return f"{printed}\nstatus {result.returncode}\n"


def find_fault(mode, run_plain, run_with_jit):
    """Says what is wrong in one mode, if anything. Both callbacks take environment variables."""
    serial = SERIAL.items() <= MODES[mode].items()
    for scale in (1,) if serial else BACKGROUND_SCALES:
        work = {"TEST_SCALE": str(scale)}
        with tempfile.TemporaryDirectory() as scratch:
            statistics = Path(scratch, "statistics.json")
            expected = run_plain(work)
            actual = run_with_jit(work | MODES[mode] | {"YKD_LOG_STATS": str(statistics)})
            if actual != expected:
                lines = difflib.unified_diff(expected.splitlines(), actual.splitlines(),
                                             "plain", "jit", lineterm="", n=1)
                return f"differs with TEST_SCALE={scale}\n" + "\n".join(list(lines)[:30])
            if not statistics.exists():
                return "wrote no statistics"
            if json.loads(statistics.read_text())["trace_executions"] > 0:
                return None
    return "ran no trace"


def agrees(name, run_plain, run_with_jit, modes=MODES, status=0):
    """Reports each mode in which the results differ or no trace runs."""
    known = {}

    def remembered_plain(settings):
        scale = settings["TEST_SCALE"]
        if scale not in known:
            known[scale] = run_plain(settings)
        return known[scale]

    reference = remembered_plain({"TEST_SCALE": "1"})
    if not reference.endswith(f"\nstatus {status}\n"):
        print(f"{name}: fails without the JIT:\n{reference[-2000:]}", file=sys.stderr)
        return False
    faults = {mode: find_fault(mode, remembered_plain, run_with_jit) for mode in modes}
    for mode, fault in faults.items():
        if fault:
            settings = " ".join(f"{variable}={value}" for variable, value in MODES[mode].items())
            print(f"{name}: {mode} ({settings}): {fault}", file=sys.stderr)
    return not any(faults.values())
