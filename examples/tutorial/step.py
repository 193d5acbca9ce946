#!/usr/bin/env python3
"""Prints vm.c as it stands after a step of docs/tutorial.md, by applying the page's own diffs."""

import argparse
import re
from pathlib import Path

HERE = Path(__file__).resolve().parent
PAGE = HERE.parents[1] / "docs" / "tutorial.md"


def steps() -> list[list[tuple[str, str]]]:
    """For each step, the text that each of its hunks removes and the text that it adds."""
    def side(hunk: str, other: str) -> str:
        return "".join(line[1:] + "\n" for line in hunk.splitlines() if not line.startswith(other))

    diffs = re.findall(r"^```diff\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.S | re.M)
    return [[(side(hunk, "+"), side(hunk, "-")) for hunk in diff.split("@@\n")] for diff in diffs]


def source_after(step: int) -> str:
    source = (HERE / "vm.c").read_text(encoding="utf-8")
    for hunks in steps()[:step]:
        for old, new in hunks:
            if source.count(old) != 1:
                raise SystemExit(f"step.py: vm.c does not hold exactly one of:\n{old}")
            source = source.replace(old, new)
    return source


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", type=int, choices=range(len(steps()) + 1))
    print(source_after(parser.parse_args().step), end="")
