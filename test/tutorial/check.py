#!/usr/bin/env python3
"""Builds each step of docs/tutorial.md and compares it with the plain interpreter."""

import json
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


def line_at(source, advice):
    return source.splitlines()[int(advice["at"].removeprefix("vm.c:")) - 1]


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

    def report(self, source, rounds, *options):
        self.build("vm", source)
        (self.folder / "program.vm").write_text(CHECKSUM.replace("20000000", str(rounds)))
        return subprocess.run(["yk-report", *options, "--", "./vm", "program.vm"], cwd=self.folder,
                              env=os.environ | jit_modes.SERIAL, capture_output=True, text=True)

    # The rounds give each run a few dozen samples.
    def test_the_report_finds_each_hint_that_is_taken_out(self):
        for hint, without, rounds, advised, place in [
            ("yk_mt_control_point(mt, &pc->location);", "", 3_000_000, "yk_mt_control_point",
             "switch ("),
            ("pc = yk_promote(pc);", "", 3_000_000, "yk_promote", "yk_mt_control_point"),
            ("yk_stable(at->operand)", "at->operand", 50_000_000, "yk_stable", "long operand ="),
            ("yk_stable(at->op)", "at->op", 80_000_000, "yk_stable", "switch ("),
            ("__attribute__((yk_idempotent))", "", 3_000_000, "yk_idempotent", "lookUp(at->name)"),
            ("yk_region_type(1, Slot);", "", 50_000_000, "yk_region_type", "sp++->number"),
            ("yk_region_type(2, Variable);", "", 50_000_000, "yk_region_type", "lookUp(at->name)"),
        ]:
            with self.subTest(hint):
                source = step.source_after(LAST).replace(hint, without)
                advice = json.loads(self.report(source, rounds, "--json").stdout)["advice"][:3]
                lines = [line_at(source, one) for one in advice if one["hint"] == advised]
                self.assertTrue(any(place in line for line in lines), advice)

    def test_the_report_finds_a_loop_that_a_trace_unrolls(self):
        loop = "for (volatile int i = 0; i < 2000;\n i++) {}"
        source = step.source_after(LAST).replace("pc += operand;", f"pc += operand; {loop}")
        first = json.loads(self.report(source, 2000, "--json").stdout)["advice"][0]
        self.assertIn("copies of this loop's body", first["text"])
        self.assertIn(line_at(source, first).strip(), f"pc += operand; {loop}")

    def test_the_report_finds_a_missing_unroll(self):
        source = step.source_after(LAST).replace("pc += operand;", "pc += operand; churn();")
        source = source.replace("static YkMT *mt;", """static YkMT *mt;
            __attribute__((noinline)) static void churn(void) {
              for (volatile int i = 0; i < 20; i++) {} }""")
        first = json.loads(self.report(source, 5_000_000, "--json").stdout)["advice"][0]
        self.assertIn("yk_unroll", first["hint"])
        self.assertIn("i < 20", line_at(source, first))

    def test_the_report_finds_a_missing_catches(self):
        source = step.source_after(LAST).replace("pc += operand;", "pc += operand; protect();")
        source = source.replace("static YkMT *mt;", """static YkMT *mt;
            static void protect(void) {
              jmp_buf buffer; if (!setjmp(buffer)) longjmp(buffer, 1); }""")
        first = json.loads(self.report(source, 10_000_000, "--json").stdout)["advice"][0]
        self.assertEqual(first["hint"], "yk_catches")
        self.assertIn("setjmp", line_at(source, first))

    def test_the_report_shows_a_name_as_text(self):
        name = r'"<script>\"caf\xc3\xa9\\\x1b[2J\xff"'
        source = step.source_after(LAST).replace(
            "yk_location_new();",
            f"yk_location_new(); yk_location_set_debug_str(&at->location, {name});")
        text = self.report(source, 1000, "--html", "the page.html").stdout
        self.assertIn('trace 0 at <script>"café\\ [2J\ufffd:', text)
        page = (self.folder / "the page.html").read_text(encoding="utf-8")
        self.assertNotIn("<script>", page)
        for shown in "&lt;script&gt;&quot;café", "pc = yk_promote(pc);", "repeat\n", "; exit 0":
            self.assertIn(shown, page)

    def test_the_report_says_when_there_is_no_jit(self):
        result = self.report(step.source_after(0), 10)
        self.assertEqual(result.returncode, 1)
        self.assertIn("left no report", result.stderr)


if __name__ == "__main__":
    os.environ["PATH"] = f"{Path(sys.argv.pop(1)).resolve()}/bin:{os.environ['PATH']}"
    unittest.main()
