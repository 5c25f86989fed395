"""A job that writes files by relative paths, on the head and on a worker."""

import json

ETL = """
import os, pickle, sys
import ray

@ray.remote(num_cpus=0, resources={"far": 1})
def write_part():
    os.makedirs("table.parquet", exist_ok=True)
    with open("table.parquet/part-0", "wb") as part:
        part.write(bytes(range(256)) * 10_000)
    with open("shared.txt", "w") as shared:
        shared.write("from the task")

ray.init()
ray.get(write_part.remote())
for name, text in {"model.pkl": "weights", "shared.txt": "from the driver"}.items():
    with open(name, "w") as file:
        file.write(text)
sys.exit(3)
"""
FAR = {"CPU": "1", "far": "1"}


def check_etl(cli, manifest):
    """`manifest` runs `python etl.py`, and has a worker with the resources FAR."""
    name = manifest["metadata"]["name"]
    project, copies = cli.folder / f"{name}-project", cli.folder / f"{name}-copies"
    project.mkdir()
    (project / "etl.py").write_text(ETL)

    said = cli.run(manifest, "--working-dir", project, code=3).stderr

    assert f"job {name} wrote 4 files, 2.4 MiB; `heliostat outputs {name} --to DIR`" in said
    assert "tasks wrote 1 file that the driver could not read, such as table.parquet/" in said
    cli("delete", "job", name)
    listed = json.loads(cli("outputs", name, "-o", "json").stdout)
    assert [(file["path"], file["bytes"], "-head-" in file["pod"]) for file in listed] == [
        ("model.pkl", 7, True),
        ("shared.txt", 15, True),
        ("shared.txt", 13, False),
        ("table.parquet/part-0", 2_560_000, False),
    ]
    cli("outputs", name, "--to", copies)
    assert (copies / "model.pkl").read_text() == "weights"
    assert (copies / "shared.txt").read_text() == "from the driver"
    assert (copies / listed[-1]["pod"] / "shared.txt").read_text() == "from the task"
    assert (copies / "table.parquet/part-0").read_bytes() == bytes(range(256)) * 10_000
