#!/usr/bin/env python3
"""Builds each step of docs/tutorial.md and compares it with the plain interpreter."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "test/support"), str(ROOT / "examples/tutorial")]
import jit_modes  # noqa: E402
import step  # noqa: E402

LAST = len(step.steps())
CHECKSUM = (step.HERE / "checksum.vm").read_text()
COLLATZ = """push 1 set n
label outer  get n push 400 less unless done  get n set x
  label inner  push 1 get x less unless next  get steps push 1 add set steps
    get x push 2 mod unless even  get x push 3 mul push 1 add set x  jump inner
    label even  get x push 2 div set x  jump inner
  label next  get n push 1 add set n  jump outer
label done  get steps print  push 1 push 0 div print"""


class Tutorial(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def build(self, name, source):
        (self.folder / "vm.c").write_text(source)
        subprocess.run(["yk-cc", "-O2", "-Wall", "-Wextra", "-Werror", "vm.c", "-o", name],
                       cwd=self.folder, check=True)

    def runner(self, name, program):
        def run(settings):
            (self.folder / "program.vm").write_text(program)
            return jit_modes.run([f"./{name}", "program.vm"], settings, cwd=self.folder)
        return run

    def test_every_step_agrees_with_the_first(self):
        self.build("plain", step.source_after(0))
        for number in range(1, LAST + 1):
            self.build("jit", step.source_after(number))
            modes = [mode for mode, settings in jit_modes.MODES.items()
                     if jit_modes.SERIAL.items() <= settings.items()]
            for program, status in (CHECKSUM.replace("20000000", "5000"), 0), (COLLATZ, 1):
                self.assertTrue(jit_modes.agrees(f"step {number}", self.runner("plain", program),
                                                 self.runner("jit", program), modes, status))

    def test_bad_programs_are_refused(self):
        self.build("vm", step.source_after(LAST))
        for program, message in [("pop", "bad instruction: pop"), ("push", "bad instruction"),
                                 ("add", "unbalanced"), ("push 1 " * 17, "unbalanced"),
                                 ("label a push 1 jump a", "unbalanced"),
                                 ("jump away", "no such label: away"),
                                 ("label a " * 1001, "too long")]:
            self.assertRegex(self.runner("vm", program)({}), f"{message}.*\n\nstatus 1")


if __name__ == "__main__":
    os.environ["PATH"] = f"{Path(sys.argv.pop(1)).resolve()}/bin:{os.environ['PATH']}"
    unittest.main()
