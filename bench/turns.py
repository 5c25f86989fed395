"""Figures of contenders that take turns, and the report of their medians and ratios."""

import argparse
import json
import statistics
import sys
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

# Maps each measure to its value.
Figures = dict[str, float]
# Maps each contender to its figures.
Turn = dict[str, Figures]

# A peer has stalled in a turn in which this measure is above 0.
UNFINISHED = "Jobs that never end"


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--runs", type=int, default=3, help="the number of turns")
    parser.add_argument(
        "--record", type=Path, help="keep the turns in this file, and report earlier sittings too"
    )


def spread(values: Sequence[float]) -> str:
    return f"{statistics.median(values):.3g} ({min(values):.3g} to {max(values):.3g})"


class Turns:
    """The turns of one comparison, in this sitting and in those that `record` has."""

    def __init__(self, title: str, record: Path | None) -> None:
        self.title, self.record = title, record
        self.sitting = datetime.now().isoformat(timespec="seconds")
        lines = record.read_text().splitlines() if record and record.exists() else []
        self.rows = [row for row in map(json.loads, lines) if row["title"] == title]

    def add(self, turn: Turn) -> None:
        for name, figures in turn.items():
            print(f"{name}:", *(f"{value:.2f}" for value in figures.values()), file=sys.stderr)
        self.rows.append({"title": self.title, "sitting": self.sitting, "turn": turn})
        if self.record:
            with self.record.open("a") as file:
                print(json.dumps(self.rows[-1]), file=file)

    def report(self, baselines: Sequence[str]) -> None:
        """Prints each median with its range, and each other contender's ratio to `baselines`.

        A ratio is taken within each turn. A turn in which a baseline stalled is printed apart.
        """
        sittings = len({row["sitting"] for row in self.rows})
        print(f"{self.title}; {len(self.rows)} turns in {sittings} sittings:")
        lines: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for turn in (dict(row["turn"]) for row in self.rows):
            for name in baselines:
                if turn.get(name, {}).get(UNFINISHED):
                    print(f"  {name} stalled, and that turn is left out: {turn.pop(name)}")
            for name, figures in turn.items():
                for measure, value in figures.items():
                    lines[measure][name].append(value)
                    for peer in () if name in baselines else baselines:
                        if theirs := turn.get(peer, {}).get(measure):
                            lines[measure][f"{name} / {peer}"].append(value / theirs)
        for measure, by_name in lines.items():
            print(f"  {measure}")
            for name, values in by_name.items():
                print(f"    {name:<44}{spread(values)}, of {len(values)}", flush=True)
