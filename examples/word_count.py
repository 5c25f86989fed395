"""Counts the words in Python's own library with Ray Data, on every worker.

heliostat run --workers 2 --working-dir examples -- python word_count.py
"""

import collections
import re
import sysconfig
from pathlib import Path

import ray.data


def count_words(batch):
    counts = collections.Counter(re.findall(r"[a-z]+", " ".join(batch["text"]).lower()))
    return {"word": list(counts), "count": list(counts.values())}


# Every node has these files. Real data would be in a bucket, or on a volume.
files = sorted(map(str, Path(sysconfig.get_path("stdlib"), "json").glob("*.py")))
lines = ray.data.read_text(files)

totals = collections.Counter()
for row in lines.map_batches(count_words, batch_size=500).iter_rows():
    totals[row["word"]] += row["count"]
for word, count in totals.most_common(5):
    print(f"{count:6} {word}")
