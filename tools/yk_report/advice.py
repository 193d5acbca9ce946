"""Ranks the hints that may be missing by the share of the run that each might save."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from .profile import Profile, ranked

# For each kind of finding: the hint, a rough factor on the time at stake, and the words.
KINDS = {
    "control-point": ("yk_mt_control_point", 0.8,
                      "{detail} runs outside traces; put yk_mt_control_point after every backward "
                      "jump of the guest, and yk_mt_waypoint where its functions start"),
    "untraced-loop": ("yk_unroll, yk_mt_control_point", 1.0,
                      "this loop in {detail} runs outside traces; put yk_mt_control_point here if "
                      "it is a guest loop, or mark it yk_unroll if it is a short one"),
    "recursion": ("yk_mt_waypoint", 1.0,
                  "{detail} recurses outside traces; put yk_mt_waypoint here if guest functions "
                  "start in it"),
    "decode": ("yk_promote, yk_stable", 1.0,
               "the opcode is loaded here and switched on in traces; yk_promote the program "
               "counter after the control point, and make this load yk_stable"),
    "promote-at-entry": ("yk_promote", 1.0,
                         "a variable that is live at this control point keeps {because} from "
                         "folding; yk_promote it after the control point"),
    "promote": ("yk_promote", 0.5,
                "the value from here keeps {because} from folding; yk_promote it if it has few "
                "values at each place in the guest"),
    "stable": ("yk_stable", 1.0,
               "this load has a constant address, and keeps {because} from folding; make it "
               "yk_stable if it does not change"),
    "unchanging": ("yk_stable", 1.5,
                   "traces load this from a constant address and never store it; make it yk_stable "
                   "if it does not change"),
    "idempotent": ("yk_idempotent", 1.0,
                   "{detail} is called on constants and writes nothing; mark it yk_idempotent if "
                   "its answer does not change"),
    "look-up": ("yk_idempotent, yk_guess, yk_unroll", 0.4,
                "{detail} stays a call, and writes nothing; promote its arguments and mark it "
                "yk_idempotent, yk_guess its answer and check that, or yk_unroll its loop"),
    "unroll": ("yk_unroll, yk_mt_control_point", 0.6,
               "{detail} is not inlined, probably for this loop; mark it yk_unroll if the guest's "
               "code fixes the number of rounds, put yk_mt_control_point here if it is a guest "
               "loop, and otherwise mark it yk_outline"),
    "catches": ("yk_catches", 1.5,
                "{detail} is not inlined, for this setjmp; mark it yk_catches if only longjmp uses "
                "the buffer"),
    "long-loop": ("yk_outline", 1.0,
                  "a trace holds {detail} copies of this loop's body; move the loop into a "
                  "yk_outline function, or give it a control point if it is a guest loop"),
    "region-store": ("yk_region_type", 1.0,
                     "this store is in no region, so {because} must load again; give what it "
                     "writes a region"),
    "region-load": ("yk_region_type", 1.0,
                    "this load is in no region, so it must wait for the store at {because}; "
                    "give what it reads a region"),
    "dead": ("yk_dead", 0.4,
             "traces store this and never load it; if it is a temporary or a popped frame, pass "
             "it to yk_dead"),
    "guard": ("yk_outline", 1.0,
              "a guard in {detail} keeps leaving traces; if it tests guest data, move it into a "
              "yk_outline function"),
    "too-many-values": ("yk_promote", 1.0,
                        "this promotion or call in {detail} meets too many values; promote "
                        "something that varies less, or nothing"),
}
WORTH_SAYING = 0.015
HOT_FUNCTIONS = 5
VALUES_BEFORE_TOO_MANY = 4
LINES_IN_A_SMALL_LOOP = 8
MANY_ROUNDS = 200


@dataclass
class Advice:
    at: str
    hint: str
    text: str
    share: float
    also_at: list[str]


@dataclass
class Clue:
    kind: str
    at: str
    seconds: float
    because: str = ""
    detail: str = ""


def from_traces(profile: Profile) -> Iterator[Clue]:
    for trace in profile.traces:
        weights = sum(finding["weight"] for finding in trace["findings"])
        each = profile.seconds(trace["ticks"]) / max(trace["size"], weights, 1)
        for finding in trace["findings"]:
            yield Clue(finding["kind"], finding["at"], each * finding["weight"], finding["because"],
                       finding["callee"])


def repetitions(path: list[str]) -> Iterator[tuple[str, int, int]]:
    """The first line, the rounds and the length of each long run in which a few lines repeat."""
    for period in range(1, LINES_IN_A_SMALL_LOOP + 1):
        start = 0
        for repeats, run in groupby(line == later for line, later in zip(path, path[period:])):
            length = sum(1 for _ in run)
            lines = path[start:start + period]
            if repeats and length >= period * MANY_ROUNDS and len(set(lines)) == period:
                yield lines[0], length // period + 1, length
            start += length


def from_long_loops(profile: Profile) -> Iterator[Clue]:
    """A loop that is recorded round by round costs compiling time as well as its own."""
    lines = sum(len(trace["path"]) for trace in profile.traces)
    for trace in profile.traces:
        for at, rounds, length in repetitions(trace["path"]):
            running = profile.seconds(trace["ticks"]) * length / len(trace["path"])
            yield Clue("long-loop", at, running + profile.time["compiling"] * length / lines,
                       detail=str(rounds))


def from_calls(profile: Profile) -> Iterator[Clue]:
    for call in profile.calls:
        if call.remedy:
            yield Clue(call.remedy["kind"], call.remedy["at"], call.seconds,
                       f"the call of {call.function} at {call.at}", call.remedy["callee"])


def from_guards(profile: Profile) -> Iterator[Clue]:
    exits = [(trace["id"], one) for trace in profile.traces for one in trace["exits"]]
    taken = sum(one["taken"] for _, one in exits)
    cured = {(trace["parent"], trace["parent_exit"]) for trace in profile.traces}
    for trace, one in exits:
        is_spent = one["is_promotion"] and one["tries"] >= VALUES_BEFORE_TOO_MANY
        # Until its side trace is ready any guard leaves, which is only warm-up.
        share = one["taken"] / taken * (0.3 if (trace, one["exit"]) in cured else 1)
        yield Clue("too-many-values" if is_spent else "guard", one["at"],
                   profile.time["exits"] * share, detail=one["function"])


def from_interpreter(profile: Profile) -> Iterator[Clue]:
    if not profile.interpreter or not profile.dump["is_enabled"]:
        return
    hottest = ranked(profile.interpreter, "ticks")[:HOT_FUNCTIONS]
    # A tree walker has no dispatch, and one of its hottest functions runs the loop or the call.
    places = [one for one in hottest if one["dispatch"]][:1] or hottest
    ticks = sum(one["ticks"] for one in places)
    seconds = profile.time["interpreter"]
    # With traces running, much of the rest is warm-up and work that no trace could do.
    at_stake = seconds * (0.3 if profile.traces else 1)
    for one in places:
        yield Clue("control-point", one["dispatch"] or one["start"] or one["name"],
                   at_stake * one["ticks"] / ticks,
                   detail=f"{seconds / profile.total:.0%} of the time")


def from_stacks(profile: Profile) -> Iterator[Clue]:
    """Under a dispatch loop, the functions further out are only the interpreter's plumbing."""
    has_dispatch = any(one["dispatch"]
                       for one in ranked(profile.interpreter, "ticks")[:HOT_FUNCTIONS])
    for one in [] if has_dispatch else profile.dump["suspects"]:
        # With traces running, much of the interpreter's time is work that no trace could do.
        ticks = one["entry_ticks"] + one["interpreter_ticks"] // (3 if profile.traces else 1)
        yield Clue("untraced-loop" if one["is_loop"] else "recursion", one["at"],
                   profile.seconds(ticks), detail=one["function"])


def subject_of(clue: Clue) -> str:
    """Clues of one kind with the same subject probably have one cure, such as a macro's hint."""
    if clue.kind in ("idempotent", "look-up", "unroll", "catches"):
        return clue.detail
    if clue.kind in ("stable", "decode"):
        return clue.because
    is_diffuse = clue.kind in ("region-store", "region-load", "dead", "control-point")
    return "" if is_diffuse else clue.at


def advise(profile: Profile) -> list[Advice]:
    """One piece for each hint and subject, the most promising first."""
    groups: defaultdict[tuple[str, str], list[Clue]] = defaultdict(list)
    for source in (from_traces, from_long_loops, from_calls, from_guards, from_interpreter,
                   from_stacks):
        for clue in source(profile):
            groups[clue.kind, subject_of(clue)].append(clue)
    advice = []
    for (kind, _), clues in groups.items():
        hint, saving, words = KINDS[kind]
        by_line: defaultdict[str, float] = defaultdict(float)
        for clue in clues:
            by_line[clue.at] += clue.seconds
        main = max(clues, key=lambda clue: (by_line[clue.at], clue.seconds))
        others = sorted(by_line.keys() - {main.at}, key=lambda at: (-by_line[at], at))
        share = saving * sum(clue.seconds for clue in clues) / profile.total
        if share >= WORTH_SAYING:
            text = words.format(because=main.because or "the trace", detail=main.detail)
            advice.append(Advice(main.at, hint, text, share, others))
    best: dict[tuple[str, str], Advice] = {}
    for one in sorted(advice, key=lambda one: -one.share):
        best.setdefault((one.at, one.hint), one)
    return list(best.values())
