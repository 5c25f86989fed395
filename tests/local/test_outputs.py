"""The files that a job writes in its shipped folder."""

import contextlib
import json
import os
import signal
import zipfile

import pytest

from support.cli import await_line, eventually, finish
from support.machine import processes
from support.manifests import cluster, cluster_spec, job, job_on, python, workers
from support.outputs import FAR, check_etl

pytestmark = pytest.mark.real_ray


@pytest.fixture(scope="module")
def shared(module_cli):
    module_cli.apply(cluster("shared", workers(1, resources=FAR)))
    eventually(lambda: module_cli.status("cluster", "shared").get("state") == "ready")
    return module_cli


def project(cli, **files):
    folder = cli.folder / "project"
    folder.mkdir(exist_ok=True)
    for name, text in {"kept": "as it was", **files}.items():
        (folder / name).write_text(text)
    return ["--working-dir", folder]


def paths(cli, name, *flags):
    return [file["path"] for file in json.loads(cli("outputs", name, "-o", "json", *flags).stdout)]


def test_files_of_every_node_outlive_a_job_that_fails(shared):
    check_etl(shared, job_on("shared", "etl", "python etl.py"))


@pytest.mark.slow
@pytest.mark.everywhere
def test_files_outlive_the_jobs_own_cluster(cli):
    check_etl(cli, job("etl", "python etl.py", cluster_spec(workers(1, resources=FAR))))


def test_a_job_that_writes_nothing_says_nothing_and_leaves_no_process(shared):
    def pollers():
        """Only these processes have moved to the folder of the service's socket."""
        found = []
        for pid in processes():
            with contextlib.suppress(OSError):
                found += [pid] * os.path.samefile(f"/proc/{pid}/cwd", shared.home)
        return found

    words = project(shared, **{"module.py": "", "sitecustomize.py": "print('own hook')"})
    script = f"python -c 'import module'; until [ -e {shared.folder}/end ]; do sleep 0.1; done"
    command = shared.start_run(job_on("shared", "quiet", script), *words)
    eventually(pollers)
    (shared.folder / "end").touch()

    result = finish(command)

    assert "own hook\n" in result.stdout
    assert "wrote" not in result.stderr
    assert "has written no files" in shared("outputs", "quiet").stderr
    eventually(lambda: not pollers())
    (words[1] / "sitecustomize.py").unlink()


def test_changed_and_odd_files_arrive_as_they_were_and_replace_nothing_unasked(shared):
    script = (
        r"echo more >>changed; touch -d 2001-01-01 changed; : >empty; ln -s changed link; "
        r"printf x >$(printf 'caf\351%%20'); echo : >tool; chmod +x tool"
    )
    shared.run(job_on("shared", "odd", script), *project(shared, changed="first\n"))
    copies = shared.folder / "odd"

    shared("outputs", "odd", "--to", copies)

    assert sorted(os.listdir(bytes(copies))) == b"caf\xe9%20 changed empty link tool".split()
    assert (copies / "changed").read_text() == "first\nmore\n"
    assert os.readlink(copies / "link") == "changed"
    assert [os.access(copies / name, os.X_OK) for name in ("tool", "empty")] == [True, False]
    (copies / "changed").write_text("mine")
    assert "pass --overwrite" in shared("outputs", "odd", "--to", copies, code=1).stderr
    assert (copies / "changed").read_text() == "mine"
    shared("outputs", "odd", "--to", copies, "--overwrite")
    assert (copies / "changed").read_text() == "first\nmore\n"


def test_a_zip_keeps_its_own_hook_and_its_outputs(shared):
    with zipfile.ZipFile(shared.folder / "code.zip", "w", zipfile.ZIP_DEFLATED) as code:
        code.writestr("sitecustomize.py", "import os; os.environ['OWN'] = 'hook'")
        code.writestr("main.py", "import os; open(os.environ['OWN'], 'w')")

    shared.run(job_on("shared", "zipped", "python main.py"), "--working-dir", "code.zip")

    assert paths(shared, "zipped") == ["hook"]


def test_a_checkpoint_of_a_stopped_driver_is_kept_across_a_restart_of_the_service(shared):
    script = "trap 'sleep 3.5; echo 2 >checkpoint; exit' TERM; echo up; sleep 600 & wait"
    command = shared.start_run(job_on("shared", "stopped", script), *project(shared))
    await_line(command.stdout, "up")
    os.kill(shared.service_pid(), signal.SIGKILL)

    shared("stop", "stopped")

    assert "job stopped wrote 1 file, 2 B" in finish(command, 130).stderr


def test_what_a_lost_worker_wrote_is_kept_and_the_loss_is_named(shared):
    script = python(f"""
        import os, ray, time
        ray.init()
        ray.get(ray.remote(resources={{"far": 1}})(lambda: open("early", "w").close()).remote())
        while not os.path.exists("{shared.folder}/go"):
            time.sleep(0.1)
    """)
    command = shared.start_run(job_on("shared", "lost", script), *project(shared))
    eventually(lambda: "early" in shared("outputs", "lost", code=None).stdout)
    (worker,) = [
        pod["metadata"]["name"] for pod in shared.get("pods", "-l", "ray.io/group=workers")
    ]
    shared("delete", "pod", worker)
    (shared.folder / "go").touch()

    assert f"pod {worker} was gone before the job ended" in finish(command).stderr
    assert paths(shared, "lost") == ["early"]


def test_what_is_too_large_to_keep_holds_the_pods_until_it_is_fetched(cli):
    cli.configure(retention={"outputSize": "2Mi"})
    manifest = job("large", "seq 500000 >large; echo 1 >small")

    said = cli.run(manifest, *project(cli)).stderr

    (head,) = cli.get("pods")
    assert f"no room for large (3.2 MiB) in pod {head['metadata']['name']}; the pods stay" in said
    assert "hold files that history could not store" in cli.run(manifest, code=125).stderr
    cli("outputs", "large", "--to", "copies")
    assert (cli.folder / "copies/large").read_text().split() == list(map(str, range(1, 500001)))
    eventually(lambda: not cli.get("pods"))
    assert "cannot copy large" in cli("outputs", "large", "--to", "later", code=1).stderr
    assert os.listdir(cli.folder / "later") == ["small"]
