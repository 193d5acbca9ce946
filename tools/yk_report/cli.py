"""Runs an interpreter built with Yoke, and says where its time went and which hints may help."""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from .page import as_page
from .profile import Profile
from .summary import as_text, summarise


def parse_arguments(version: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="yk-report", description=__doc__,
                                     usage="%(prog)s [options] -- COMMAND [ARGUMENT...]")
    parser.add_argument("--json", action="store_true",
                        help="print JSON, and send the command's own output to standard error")
    parser.add_argument("--html", type=Path, metavar="FILE",
                        help="also write a page with each trace's source, IR and machine code")
    parser.add_argument("--source", type=Path, default=Path(), metavar="FOLDER",
                        help="where the compiler ran, for --html (default: here)")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version}")
    parser.add_argument("command", nargs="+", metavar="COMMAND")
    return parser.parse_args()


def run(options: argparse.Namespace) -> tuple[Profile, int]:
    with tempfile.NamedTemporaryFile(prefix="yk-report-") as dump:
        # Ctrl-C is for the interpreter, which may well exit cleanly and leave a report.
        signal.signal(signal.SIGINT, lambda *_: None)
        status = subprocess.run(options.command, env=os.environ | {"YKD_REPORT": dump.name},
                                stdout=sys.stderr if options.json else None).returncode
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        text = dump.read().decode(errors="replace")
    try:
        return Profile(json.loads(text)), status if status >= 0 else 128 - status
    except json.JSONDecodeError:
        raise SystemExit(f"yk-report: {options.command[0]} ended with status {status} and left no "
                         "report. It must be built with yk-cc, call yk_mt_new, and end by exit or "
                         "yk_mt_shutdown.") from None


def main(version: str) -> int:
    options = parse_arguments(version)
    try:
        profile, status = run(options)
        summary = summarise(profile)
        text = as_text(summary)
        print(json.dumps(summary, indent=2) if options.json else f"\n{text}".rstrip())
        if options.html:
            options.html.write_text(as_page(profile, text, options.source), encoding="utf-8")
    except OSError as error:
        raise SystemExit(f"yk-report: {error}") from None
    return status
