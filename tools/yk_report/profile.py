"""Totals over what the runtime writes to YKD_REPORT."""

import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@dataclass
class Call:
    function: str
    at: str
    seconds: float
    remedy: Json | None


def ranked(rows: Iterable[Json], by: str) -> list[Json]:
    return sorted(rows, key=lambda row: -float(row[by]))


def name_functions(functions: list[Json]) -> None:
    """The runtime knows only the names of functions that have twins."""
    by_module: defaultdict[str, list[Json]] = defaultdict(list)
    for function in functions:
        if not function["name"]:
            by_module[function["module"]].append(function)
    for module, unnamed in by_module.items():
        offsets = "".join(f"{function['offset']:#x}\n" for function in unnamed)
        found = subprocess.run(["addr2line", "--functions", "--demangle", f"--exe={module}"],
                               input=offsets, capture_output=True, errors="replace")
        names = found.stdout.splitlines()[::2] or ["??"] * len(unnamed)
        for function, name in zip(unnamed, names):
            place = f"{Path(module).name}+{function['offset']:#x}"
            function["name"] = place if name == "??" else name


class Profile:
    def __init__(self, dump: Json) -> None:
        self.dump = dump
        self.traces: list[Json] = sorted(dump["traces"], key=lambda trace: int(trace["id"]))
        self.interpreter: list[Json] = dump["interpreter"]
        callees = [callee for trace in self.traces for callee in trace["callees"]]
        name_functions(self.interpreter + callees)
        self.calls = [call for trace in self.traces for call in self.calls_from(trace)]
        self.time = {
            "traces": self.seconds(sum(trace["ticks"] for trace in self.traces)),
            "opaque calls": sum(call.seconds for call in self.calls),
            "interpreter": self.seconds(sum(one["ticks"] for one in self.interpreter)),
            "recording": self.seconds(dump["recording_ticks"]),
            "entering": self.seconds(dump["entry_ticks"]),
            "exits": self.seconds(dump["exit_ticks"]),
            "compiling": dump["compiling_microseconds"] / 1e6,
        }
        self.total: float = sum(self.time.values()) or self.seconds(1)

    def seconds(self, ticks: int) -> float:
        return float(ticks * self.dump["microseconds_per_tick"] / 1e6)

    def calls_from(self, trace: Json) -> list[Call]:
        """A callee's time is shared evenly among the trace's calls of it."""
        calls = []
        for callee in trace["callees"]:
            sites = [call for call in trace["calls"] if call["address"] == callee["address"]]
            sites = sites or [{"at": "", "remedy": None}]
            calls += [Call(callee["name"], site["at"], self.seconds(callee["ticks"]) / len(sites),
                           site["remedy"]) for site in sites]
        return calls

    def seconds_under(self, trace: Json) -> float:
        return self.seconds(trace["ticks"] + sum(one["ticks"] for one in trace["callees"]))

    def hot_roots(self) -> list[Json]:
        roots: dict[int, Json] = {}
        root_of: dict[int, int] = {}
        for trace in self.traces:
            root_of[trace["id"]] = root_of.get(trace["parent"], trace["id"])
            root = roots.setdefault(root_of[trace["id"]], {
                "id": trace["id"], "name": trace["name"], "at": trace["at"],
                "instructions": trace["size"], "side_traces": -1, "seconds": 0.0})
            root["side_traces"] += 1
            root["seconds"] += self.seconds_under(trace)
        return ranked(roots.values(), "seconds")

    def failing_guards(self) -> list[Json]:
        sides = Counter((trace["parent"], trace["parent_exit"]) for trace in self.traces)
        guards: dict[str, Json] = {}
        for trace in self.traces:
            for one in trace["exits"]:
                guard = guards.setdefault(one["at"], {"at": one["at"], "function": one["function"],
                                                      "exits": 0, "side_traces": 0})
                guard["exits"] += one["taken"]
                guard["side_traces"] += sides[trace["id"], one["exit"]]
        return ranked(guards.values(), "exits")

    def costly_calls(self) -> list[Json]:
        totals: dict[str, Json] = {}
        for call in sorted(self.calls, key=lambda call: -call.seconds):
            total = totals.setdefault(call.function,
                                      {"function": call.function, "at": call.at, "seconds": 0.0})
            total["seconds"] += call.seconds
        return ranked(totals.values(), "seconds")

    def aborts(self) -> list[Json]:
        """One for each reason, with its commonest place."""
        totals: dict[str, Json] = {}
        for abort in ranked(self.dump["aborts"], "count"):
            totals.setdefault(abort["reason"], abort | {"count": 0})["count"] += abort["count"]
        return ranked(totals.values(), "count")
