"""Usage: perf_bench.py FILE REPEATS. Runs one of MicroPython's tests/perf_bench at its largest."""

import sys

TYPE_CHECKING = False  # MicroPython has no typing module.
if TYPE_CHECKING:
    from typing import Any

program: "dict[str, Any]" = {"__name__": "program"}
with open(sys.argv[1]) as file:
    exec(file.read(), program)
for _ in range(int(sys.argv[2])):
    run, result = program["bm_setup"](program["bm_params"][max(program["bm_params"])])
    run()
print(result())
