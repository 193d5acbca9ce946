"""The report as one self-contained page: the summary, then the tree of traces."""

from collections import defaultdict
from functools import cache
from html import escape
from pathlib import Path

from .profile import Json, Profile

# A browser copes with about this many listings. The hottest traces get them.
MAX_LISTINGS = 300

HEAD = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Yoke report</title>
<style>
:root { color-scheme: light dark; font: 15px system-ui, sans-serif; }
pre { font-size: 12px; margin: 0; padding: .5em; overflow: auto; background: #8881; }
ul { list-style: none; padding-left: 1.2em; border-left: 1px solid #8884; }
summary { cursor: pointer; padding: .2em 0; }
h3 { font-size: 1em; margin: .3em 0; }
.panes { display: grid; grid-template-columns: repeat(auto-fit, minmax(20em, 1fr)); gap: .5em; }
.panes pre { max-height: 70vh; }
</style>
<h1>Yoke report</h1>
"""


@cache
def lines_of(file: Path) -> list[str]:
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    except OSError:
        return []


def source_of(path: list[str], folder: Path) -> str:
    listing = []
    for position in path:
        file, _, line = position.rpartition(":")
        text = "".join(lines_of(folder / file)[int(line) - 1:int(line)])
        listing.append(f"{Path(file).name}:{line:<5} {text.strip()}")
    return "\n".join(listing)


def as_page(profile: Profile, text: str, folder: Path) -> str:
    hottest = sorted(profile.traces, key=profile.seconds_under, reverse=True)
    listed = {trace["id"] for trace in hottest[:MAX_LISTINGS]}
    children: defaultdict[int | None, list[Json]] = defaultdict(list)
    for trace in hottest:
        children[trace["parent"]].append(trace)

    def item(trace: Json, parent: Json | None) -> str:
        if parent:
            guards = {one["exit"]: f" ({one['at']})" for one in parent["exits"]}
            start = f"exit {trace['parent_exit']}{guards.get(trace['parent_exit'], '')}"
        else:
            start = f"{trace['name']} ({trace['at']})" if trace["name"] else trace["at"]
        title = escape(f"{profile.seconds_under(trace) / profile.total:.1%} · trace {trace['id']} "
                       f"at {start} · {trace['size']} instructions"
                       + (" · later discarded" if trace["is_discarded"] else ""))
        if trace["id"] not in listed:
            return f"<li>{title}{tree(trace)}</li>\n"
        listings = {"Source": source_of(trace["path"], folder), "IR": trace["ir"],
                    "Machine code": trace["code"]}
        panes = "".join(f"<div><h3>{name}</h3><pre>{escape(listing)}</pre></div>"
                        for name, listing in listings.items())
        return (f"<li><details{' open' if trace is hottest[0] else ''}><summary>{title}</summary>"
                f'<div class="panes">{panes}</div></details>{tree(trace)}</li>\n')

    def tree(parent: Json | None) -> str:
        items = [item(trace, parent) for trace in children[parent["id"] if parent else None]]
        return f"<ul>{''.join(items)}</ul>" if items else ""

    return f"{HEAD}<pre>{escape(text)}</pre>\n<h2>Traces</h2>\n{tree(None) or '<p>None.</p>'}\n"
