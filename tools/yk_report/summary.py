"""The report as data, and as one screen of text."""

import re
import textwrap
from dataclasses import asdict
from pathlib import Path

from .advice import advise
from .profile import Json, Profile

ROWS = 4
FEW_SECONDS = 0.1


def summarise(profile: Profile) -> Json:
    warnings = []
    if not profile.dump["is_enabled"]:
        warnings.append("The JIT was off.")
    if profile.total < FEW_SECONDS:
        warnings.append("The run was too short for its times to mean much.")
    if profile.dump["is_cut_short"]:
        warnings.append("The run was long, so only its first part was sampled.")
    return {
        "warnings": warnings,
        "total_seconds": profile.total,
        "seconds": profile.time,
        "traces_compiled": len(profile.traces),
        "trace_executions": profile.dump["trace_executions"],
        "traces": profile.hot_roots(),
        "aborts": profile.aborts(),
        "guards": profile.failing_guards(),
        "calls": profile.costly_calls(),
        "advice": [asdict(one) for one in advise(profile)],
    }


def also(lines: list[str]) -> str:
    more = f" and {len(lines) - 2} more" if len(lines) > 2 else ""
    return f" (also {', '.join(lines[:2])}{more})" if lines else ""


def as_text(summary: Json) -> str:
    def share(seconds: float) -> str:
        return f"{seconds / summary['total_seconds']:.0%}"

    lines = [*summary["warnings"],
             f"CPU time {summary['total_seconds']:.2f} s, traces compiled "
             f"{summary['traces_compiled']}, times entered {summary['trace_executions']}",
             ", ".join(f"{name} {share(time)}" for name, time in summary["seconds"].items())]

    def section(title: str, rows: list[tuple[object, str]]) -> None:
        if rows:
            lines.extend(["", title])
        for figure, text in rows[:ROWS]:
            # Names come from the guest program, and must not steer the terminal.
            text = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
            text = re.sub(rf"(?<![^ (]){re.escape(str(Path.cwd()))}/", "", text)
            lines.extend(textwrap.wrap(text, 100, initial_indent=f"{figure:>8}  ",
                                       subsequent_indent=" " * 10, break_long_words=False,
                                       break_on_hyphens=False))

    section("Hottest traces", [
        (share(root["seconds"]),
         f"trace {root['id']} at {root['name'] or root['at']}: "
         f"{root['instructions']} instructions, {root['side_traces']} side traces")
        for root in summary["traces"]])
    section("Recordings given up", [
        (abort["count"], f"{abort['help']}; most often at {abort['where']}")
        for abort in summary["aborts"]])
    section("Guards that left traces most", [
        (guard["exits"],
         f"{guard['at']}, in {guard['function']}: {guard['side_traces']} side traces")
        for guard in summary["guards"]])
    section("Opaque calls", [
        (share(call["seconds"]), call["function"] + (f", from {call['at']}" if call["at"] else ""))
        for call in summary["calls"]])
    section("Advice, with the time that each might save", [
        (f"{one['share']:.0%}", f"{one['at']}: {one['text']}{also(one['also_at'])}")
        for one in summary["advice"]] or [("", "None.")])
    return "\n".join(lines) + "\n"
