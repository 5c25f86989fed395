"""`get jobs --all` and `why` over a long history: one real attempt, copied under other names."""

import contextlib
import os
import sqlite3
import statistics
import tempfile
import time
from pathlib import Path

from measure import HELIOSTAT, begin_offline, run, seconds

ATTEMPTS = 100_000
COPY = """
    WITH RECURSIVE copies(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < ?)
    INSERT INTO attempts
    SELECT NULL, namespace, 'job-' || n, 'uid-' || n, attempt, is_last, ended_ms, bytes,
           json_set(record, '$.job.metadata.name', 'job-' || n, '$.job.metadata.uid', 'uid-' || n)
    FROM copies, (SELECT * FROM attempts WHERE id = 1)
"""
NUMBER_THE_RUNS = "INSERT INTO runs SELECT uid, namespace, name, 1 FROM attempts WHERE id > 1"


def await_idle(home: Path) -> None:
    while (home / "service.sock").exists():
        time.sleep(0.1)
    time.sleep(0.2)


def fill_history(home: Path) -> None:
    """Runs one job, and copies its record. The service has exited when this returns."""
    run([HELIOSTAT, "run", "--workers", "1", "--", "true"])
    await_idle(home)
    with contextlib.closing(sqlite3.connect(home / "history/history.db")) as records, records:
        records.execute(COPY, [ATTEMPTS])
        records.execute(NUMBER_THE_RUNS)


def main() -> None:
    runs = begin_offline(__doc__).runs
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        os.environ["HELIOSTAT_HOME"] = folder
        fill_history(home)

        print(f"Over {ATTEMPTS:,} attempts, median of {runs}:")
        for words, expected in (("get jobs --all", "job-99999"), ("why job-777", "succeeded")):

            def ask(words: str = words, expected: str = expected) -> None:
                if expected not in run([HELIOSTAT, *words.split()]):
                    raise SystemExit(f"`{words}` did not print {expected}")

            cold, warm = [], []
            for _ in range(runs):
                cold.append(seconds(ask))
                warm.append(seconds(ask))
                await_idle(home)
            starting, running = (statistics.median(times) * 1000 for times in (cold, warm))
            print(f"  {words:<20}{running:5.0f} ms, or {starting:.0f} ms if it starts the service")


if __name__ == "__main__":
    main()
