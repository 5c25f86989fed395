"""Source trees to ship, and a job that checks what arrived."""

import hashlib
import os
import re

CHECK = """
import hashlib, os, subprocess, sys
import ray

def look():
    import helper
    size = sum(os.path.getsize(f"data/{name}") for name in os.listdir("data"))
    with open("data/0", "rb") as first:
        digest = hashlib.file_digest(first, "sha256").hexdigest()
    tool = subprocess.check_output("./tool.sh", text=True).strip()
    facts = [helper.WORD, os.readlink("link"), tool, size, digest, os.path.exists("secret.env")]
    return " ".join(map(str, facts))

ray.init()
print("DRIVER", look())
places = ray.util.scheduling_strategies.NodeAffinitySchedulingStrategy
for node in ray.nodes():
    if node["Alive"] and "node:__internal_head__" not in node["Resources"]:
        task = ray.remote(num_cpus=0, scheduling_strategy=places(node["NodeID"], False))(look)
        print("WORKER", ray.get(task.remote()))
"""


def kilobytes_sent(notices):
    amount, unit = re.search(r"; sent ([\d.]+) (\w+)", notices).groups()
    return float(amount) * 1.024 * 1024 ** (["B", "KiB", "MiB", "GiB"].index(unit) - 1)


class Project:
    """`python check.py` prints what the driver and a task on each worker find of it."""

    def __init__(self, folder, megabytes):
        self.folder = folder
        self.size = megabytes * 1_000_000
        (folder / "data").mkdir(parents=True)
        # One large file, and the rest in small ones.
        sizes = [self.size // 2, *[self.size // 200] * 100]
        for number, size in enumerate(sizes):
            with (folder / f"data/{number}").open("wb") as file:
                for done in range(0, size, 1 << 24):
                    file.write(os.urandom(min(1 << 24, size - done)))
        (folder / "check.py").write_text(CHECK)
        (folder / "tool.sh").write_text("#!/bin/sh\necho ran\n")
        (folder / "tool.sh").chmod(0o755)
        (folder / "link").symlink_to("data/1")
        (folder / ".gitignore").write_text("*.env\n")
        (folder / "secret.env").touch()
        self.edit("first")

    def edit(self, word):
        (self.folder / "helper.py").write_text(f"WORD = {word!r}\n")

    def assert_seen(self, output, word, workers):
        with (self.folder / "data/0").open("rb") as first:
            digest = hashlib.file_digest(first, "sha256").hexdigest()
        facts = f"{word} data/1 ran {self.size} {digest} False"
        seen = [line for line in output.splitlines() if line.startswith(("DRIVER", "WORKER"))]
        assert seen == [f"DRIVER {facts}", *[f"WORKER {facts}"] * workers], output[-3000:]
