"""What a local pod honours of its spec. These pods run plain commands in place of Ray."""

import socket
import sys

import pytest
import yaml

from support.cli import CASES, PATIENCE, eventually
from support.machine import processes
from support.manifests import cluster, data_object, head, workers
from support.pythons import make_environment

pytestmark = pytest.mark.everywhere(quick=2)

# Workers start once this port is open.
PASS_FOR_GCS = "python -m http.server $RAY_PORT >/dev/null 2>&1 &"
ALWAYS = {"exec": {"command": ["true"]}}


def script(text, **fields):
    command = ["bash", "-c", f"{text}\necho END; exec sleep 600"]
    return {"command": command, "readinessProbe": ALWAYS, "livenessProbe": ALWAYS, **fields}


def start(cli, head_group, *worker_groups, beside=(), **fields):
    manifest = cluster("plain", *worker_groups, head_group=head_group, **fields)
    manifest["metadata"]["annotations"] = {"ray.io/overwrite-container-cmd": "true"}
    cli.notices = cli.apply([manifest, *beside]).stderr
    return await_pod(cli, "head")


def await_pod(cli, node_type):
    (pod,) = eventually(lambda: cli.get("pods", "-l", f"ray.io/node-type={node_type}"))
    return pod["metadata"]["name"]


def output(cli, pod, *flags):
    eventually(lambda: "END\n" in cli("logs", f"pod/{pod}", *flags).stdout)
    return cli("logs", f"pod/{pod}", *flags).stdout.splitlines()[:-1]


def test_variables_come_from_fields_objects_and_each_other(cli):
    def source(name, kind, /, **reference):
        return {"name": name, "valueFrom": {kind: reference}}

    env = [
        source("IP", "fieldRef", fieldPath="status.podIP"),
        source("GROUP", "fieldRef", fieldPath="metadata.labels['ray.io/group']"),
        source("MEBI", "resourceFieldRef", resource="limits.memory", divisor="1Mi"),
        source("WORD", "secretKeyRef", name="keys", key="word"),
        source("ABSENT", "configMapKeyRef", name="nowhere", key="x", optional=True),
        {"name": "BOTH", "value": "$(WORD)-$(S_COLOUR)-$$(WORD)-$(UNSET)"},
    ]
    container = script(
        'printf "%s\n" "$IP" "$GROUP" "$MEBI" "${ABSENT-unset}" "$BOTH" '
        '"$(WORD)" "${PRIVATE-unset}"',
        env=env,
        envFrom=[{"prefix": "S_", "configMapRef": {"name": "settings"}}],
        resources={"limits": {"memory": "2Gi"}},
    )
    beside = [
        data_object("Secret", "keys", stringData={"word": "open"}),
        data_object("ConfigMap", "settings", data={"COLOUR": "red"}),
    ]
    cli.env["PRIVATE"] = "not for pods"

    pod = start(cli, head(container), beside=beside)

    lines = output(cli, pod)
    address = eventually(lambda: cli.status("pod", pod).get("podIP"))
    both = "open-red-$(WORD)-$(UNSET)"
    assert lines == [address, "headgroup", "2048", "unset", both, "open", "unset"]


def test_volumes_appear_at_their_paths_and_the_users_files_at_theirs(cli):
    (cli.folder / "note").write_text("from the host\n")
    volumes = [
        {"name": "app", "configMap": {"name": "app", "defaultMode": 0o755}},
        {"name": "key", "secret": {"secretName": "key", "items": [{"key": "k", "path": "a/b"}]}},
        {"name": "host", "hostPath": {"path": str(cli.folder)}},
        {"name": "scratch", "emptyDir": {}},
    ]
    mounts = [
        {"name": "app", "mountPath": "/home/ray/app"},
        {"name": "app", "mountPath": "/etc/one-file.sh", "subPath": "hello.sh"},
        {"name": "key", "mountPath": "/var/run/key"},
        {"name": "host", "mountPath": "/data"},
        {"name": "scratch", "mountPath": str(cli.folder / "made/up")},
    ]
    prepare = {
        "name": "prepare",
        "command": ["sh", "-c", "echo prepared >/out/file"],
        "volumeMounts": [{"name": "scratch", "mountPath": "/out"}],
    }
    container = script(
        f"""pwd; ./hello.sh; /etc/one-file.sh
        cat /var/run/key/a/b /data/note {cli.folder}/made/up/file
        touch new 2>/dev/null && echo writable || echo read-only
        id -u; echo written >{cli.folder}/result""",
        volumeMounts=mounts,
        workingDir="/home/ray/app",
    )
    beside = [
        data_object("ConfigMap", "app", data={"hello.sh": "#!/bin/sh\necho hello\n"}),
        data_object("Secret", "key", data={"k": "c2VjcmV0Cg=="}),
    ]

    pod = start(
        cli, head(container, {"volumes": volumes, "initContainers": [prepare]}), beside=beside
    )

    folder, *contents, mode, user = output(cli, pod)
    assert contents == ["hello", "hello", "secret", "from the host", "prepared"]
    assert user == str(cli.user or 0)
    if cli.isolation == "namespaces":
        assert (folder, mode) == ("/home/ray/app", "read-only")
    assert (cli.folder / "result").read_text() == "written\n"
    cli("delete", "cluster", "plain")
    assert not (cli.folder / "made").exists()


@pytest.mark.everywhere("namespaces")
def test_pods_find_each_other_by_name_and_see_only_their_own_processes(cli):
    serve = "python -X pod=head -m http.server 6379 -d /tmp/ray"
    server = script(f"touch /tmp/ray/head; {serve} >/dev/null 2>&1 &")
    # A probe's process may end between the listing and the reading, hence --no-messages.
    client = script(
        """: pod=worker; hostname; ls /tmp/ray
        grep --no-messages -ahoE 'pod=[a-z]+' /proc/[0-9]*/cmdline | sort -u
        url=http://plain-head-svc:6379/head
        python -c "import urllib.request as web; print(web.urlopen('$url').status)"
        ip route show type unreachable"""
    )

    start(cli, head(server), workers(1, client))

    worker = await_pod(cli, "worker")
    lines = [line.strip() for line in output(cli, worker)]
    assert lines == [worker, "pod=worker", "200", "unreachable 169.254.169.254"]


@pytest.mark.everywhere("namespaces")
def test_an_init_container_finds_the_head_by_way_of_the_namespace_file(cli):
    case = CASES / "init-waits-for-name.yaml"
    cli("check", "--strict", case)

    # The driver starts only once the worker is ready.
    manifest = yaml.safe_load(case.read_text())
    manifest["spec"]["entrypoint"] = "echo $((6 * 7))"
    assert "\n42\n" in cli.run(manifest).stdout


def test_debug_says_how_to_start_a_cluster_that_it_can_reach(cli):
    start(cli, head(script("")))

    assert "lacks the annotation `heliostat/debugger: pdb`" in cli("debug", "plain", code=1).stderr


def test_hooks_and_sidecars_run_in_order(cli):
    def noting(word):
        return {"exec": {"command": ["sh", "-c", f"echo {word} >>events"]}}

    def until_term(name):
        return f"trap 'echo {name} ends >>events; exit' TERM; touch {name}; sleep 600 & wait"

    sidecar = {
        "name": "helper",
        "restartPolicy": "Always",
        "command": ["sh", "-c", "echo helper >>events; " + until_term("helper")],
        "startupProbe": {"exec": {"command": ["test", "-e", "helper"]}, "periodSeconds": 1},
    }
    main = script(
        until_term("main"),
        lifecycle={"postStart": noting("postStart"), "preStop": noting("preStop")},
        readinessProbe={"exec": {"command": ["test", "-e", "main"]}, "periodSeconds": 1},
    )
    start(cli, head(main, {"initContainers": [sidecar]}))
    eventually(lambda: cli.status("cluster", "plain").get("state") == "ready")

    cli("delete", "cluster", "plain")

    events = (cli.folder / "events").read_text().splitlines()
    assert events == ["helper", "postStart", "preStop", "main ends", "helper ends"]


def test_a_failing_liveness_probe_restarts_the_container(cli):
    probe = {"exec": {"command": ["rm", "alive"]}, "periodSeconds": 1, "failureThreshold": 1}

    pod = start(cli, head(script("", livenessProbe=probe)))

    def restarted():
        statuses = cli.status("pod", pod).get("containerStatuses", [])
        return [status for status in statuses if status["restartCount"] > 0]

    death = eventually(restarted)[0]["lastState"]["terminated"]
    assert death["exitCode"] == 143
    assert "livenessProbe failed: `rm alive` exited with code 1" in death["message"]


def test_nothing_that_a_pod_started_outlives_it(cli):
    escape = "(env -i setsid sleep 601 &); nohup sleep 602 >/dev/null &"
    hook = {"postStart": {"exec": {"command": ["sh", "-c", "setsid sleep 603 &"]}}}
    start(cli, head(script(escape, lifecycle=hook)))

    def strays():
        return {words.strip() for words in processes().values() if words.startswith("sleep 60")}

    eventually(lambda: strays() == {"sleep 600", "sleep 601", "sleep 602", "sleep 603"})

    cli("delete", "cluster", "plain")

    assert strays() == set()


def test_a_claim_is_a_folder_that_outlives_the_pod(cli):
    cli.configure(claims={"results": "~/kept"})
    volumes = [{"name": "out", "persistentVolumeClaim": {"claimName": "results"}}]
    mounts = [{"name": "out", "mountPath": "/mnt/out"}]
    writer = script("echo saved >/mnt/out/file", volumeMounts=mounts)

    output(cli, start(cli, head(writer, {"volumes": volumes})))

    assert "persistentVolumeClaim volume" not in cli.notices
    cli("delete", "cluster", "plain")
    assert (cli.folder / "kept/file").read_text() == "saved\n"


def test_an_image_maps_to_a_python_and_a_folder(cli):
    other = cli.folder / "other"
    make_environment(other, "2.54.0")
    (cli.folder / "src").mkdir()
    (cli.folder / "src/main.py").write_text("import sys; print(sys.prefix)")
    cli.configure(images=[{"match": "*/trainer:*", "python": "~/other", "workingDir": "~/src"}])
    trainer = script("python main.py", image="acme/trainer:7", workingDir="/srv/trainer")
    plain = script(f"python src/main.py; {PASS_FOR_GCS}")

    head_pod = start(cli, head(plain), workers(1, trainer), rayVersion="2.9")

    worker = await_pod(cli, "worker")
    assert output(cli, head_pod) == [str(cli.python.parents[1])]
    assert f"image acme/trainer:7: {other}/bin/python is used instead" in cli.notices
    assert f"rayVersion: 2.9 is asked for, but {other}/bin/python has Ray 2.54.0" in cli.notices
    assert output(cli, worker) == [str(other)]


def test_gpus_are_shared_out_among_pods(cli):
    cli.env["CUDA_VISIBLE_DEVICES"] = "4,5,6,7"
    show = 'echo "[$CUDA_VISIBLE_DEVICES]"'
    two_gpus = script(show, resources={"limits": {"nvidia.com/gpu": "2"}})

    start(cli, head(script(f"{show}; {PASS_FOR_GCS}")), workers(2, two_gpus))

    pods = eventually(lambda: len(found := cli.get("pods")) == 3 and found)
    seen = [line for pod in pods for line in output(cli, pod["metadata"]["name"])]
    assert sorted(seen) == ["[4,5]", "[6,7]", "[]"]


def test_gpus_that_the_user_hides_stay_hidden(cli):
    cli.env["CUDA_VISIBLE_DEVICES"] = ""

    pod = start(cli, head(script('echo "[${CUDA_VISIBLE_DEVICES-unset}]"')))

    assert output(cli, pod) == ["[]"]


@pytest.mark.slow
@pytest.mark.real_ray
def test_ray_stop_in_a_hook_touches_only_its_own_pod(cli):
    command = f"ray stop; {sys.prefix}/bin/ray stop; $(echo ray) stop; touch hooked"
    hook = {"lifecycle": {"preStop": {"exec": {"command": ["/bin/sh", "-c", command]}}}}
    cli.apply(cluster("hooked", workers(1, hook)))
    eventually(lambda: cli.status("cluster", "hooked").get("state") == "ready")

    cli("scale", "hooked", "--replicas", 0)

    (survivor,) = eventually(lambda: len(pods := cli.get("pods")) == 1 and pods)
    assert (cli.folder / "hooked").exists()
    (container,) = survivor["status"]["containerStatuses"]
    assert (container["ready"], container["restartCount"]) == (True, 0)


@pytest.mark.usefixtures("outbound")
def test_a_pod_reaches_a_server_on_the_machine_by_name(cli):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        start(
            cli,
            head(script(f"echo hello >/dev/tcp/host.heliostat.internal/{server.getsockname()[1]}")),
        )

        assert server.accept()[0].recv(100) == b"hello\n"
