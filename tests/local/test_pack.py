"""What ships of a folder, and its digest."""

import json
import os
import random
import shutil
import socket
import subprocess
import time

import pytest


@pytest.fixture
def tree(cli):
    folder = cli.folder / "tree"
    write(folder, {"main.py": "print(1)\n", "lib/a.py": "A = 1\n"})
    return folder


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def pack(cli, folder, *flags):
    return json.loads(cli("pack", folder, "-o", "json", *flags).stdout)


def test_the_digest_follows_content_links_and_the_executable_bit_alone(cli, tree):
    def digest(folder=tree):
        return cli("pack", folder).stdout

    time.sleep(0.1)  # Only files that have rested are cached.
    seen = [digest()]
    moved = shutil.copytree(tree, cli.folder / "elsewhere")
    os.utime(moved / "main.py", (0, 0))
    os.chown(moved / "main.py", 1234, 1234)
    (moved / "lib/a.py").chmod(0o600)
    assert digest(moved) == seen[0]

    times = (tree / "main.py").stat()
    (tree / "main.py").write_text("print(2)\n")
    os.utime(tree / "main.py", ns=(times.st_atime_ns, times.st_mtime_ns))
    seen.append(digest())
    (tree / "main.py").chmod(0o755)
    seen.append(digest())
    for target in ("main.py", "lib/a.py"):
        (tree / "link").unlink(missing_ok=True)
        (tree / "link").symlink_to(target)
        seen.append(digest())
    (tree / "lib").rename(tree / "library")
    seen.append(digest())
    assert len(set(seen)) == len(seen)


def test_an_unchanged_file_is_not_read_again_and_a_damaged_cache_is_harmless(cli, tree):
    def last_read():
        return (tree / "main.py").stat().st_atime_ns

    subprocess.run(["mount", "-t", "tmpfs", "-o", "strictatime", "tmpfs", tree], check=True)
    try:
        write(tree, {"main.py": "print(1)\n", "lib/a.py": ""})
        time.sleep(0.1)
        first, before = cli("pack", tree).stdout, last_read()
        time.sleep(0.1)

        assert (cli("pack", tree).stdout, last_read()) == (first, before)

        (cache,) = (cli.home / "hashes").iterdir()
        cache.write_bytes(cache.read_bytes()[:60] + b"damage" + cache.read_bytes()[66:])
        assert cli("pack", tree).stdout == first
        assert last_read() > before
    finally:
        subprocess.run(["umount", tree], check=True)


def test_the_list_gives_the_rule_behind_each_omission(cli, tree):
    write(tree, {".gitignore": "\ufeff# logs\r\n*.log\r\n", "lib/.rayignore": "/big\n"})
    write(tree, dict.fromkeys(["x.log", "lib/big/y", "lib/__pycache__/a.pyc", "notes.md"], "z"))

    text = cli("pack", tree, "--list", "--exclude", "*.md").stdout

    assert text.split("\n\n")[:2] == [
        "Ships:\n  .gitignore\n  lib/.rayignore\n  lib/a.py\n  main.py",
        "Left out:\n  lib/__pycache__/  (default:4: __pycache__)\n"
        "  lib/big/  (lib/.rayignore:1: /big)\n  notes.md  (excludes:1: *.md)\n"
        "  x.log  (.gitignore:2: *.log)",
    ]
    assert "2 files  lib/\n" in text


@pytest.mark.parametrize("seed", range(4))
def test_gitignore_is_read_as_git_reads_it(cli, tree, seed):
    dice = random.Random(seed)
    names = ["a", "b", "ab", "a.c", "a b", "#a", "!a", "a ", "[a]", "*", "B", "é", "a-", "a\\"]
    atoms = ["a", "b", ".c", "*", "*", "**", "?", "/", "/", "**/", "/**", " ", "\\ ", "\\#", "\\!"]
    atoms += ["[ab]", "[!a]", "[^b]", "[a-c]", "[]a]", "[a-]", "[[:upper:]]", "[", "\\*", "\\", "é"]
    shutil.rmtree(tree)
    folders = ["", "a/", "a/b/", "a/b/ab/", "ab/", "B/a/"]
    files = [
        f + n for f in folders for n in names if not any(o.startswith(f"{f}{n}/") for o in folders)
    ]
    write(tree, dict.fromkeys(files, ""))
    subprocess.run(["git", "init", "-q", tree], check=True)

    def rules():
        lines = ["".join(dice.choices(atoms, k=dice.randint(1, 4))) for _ in range(4)]
        return "".join(
            dice.choice(["", "", "!"]) + line + dice.choice(["\n", "\r\n"]) for line in lines
        )

    for _ in range(150):
        texts = {f"{folder}.gitignore": rules() for folder in folders[:3]}
        texts[".git/info/exclude"] = rules()
        write(tree, texts)
        check = ["git", "-C", tree, "check-ignore", "--no-index", "--stdin", "-z"]
        asked = "\0".join(f"./{name}" for name in [*files, "a"])
        answer = subprocess.run(check, input=asked, capture_output=True, text=True)
        assert answer.returncode < 2, answer.stderr
        ignored = {name.removeprefix("./") for name in answer.stdout.split("\0")}

        # A folder that is named ships even if it is itself ignored.
        for top in [""] if "a" in ignored else ["", "a/"]:
            shipped = {top + entry["path"] for entry in pack(cli, tree / top)["entries"]}
            expected = {name for name in files if name.startswith(top)} - ignored
            assert shipped & set(files) == expected, (top, texts)


def test_links_stay_links_and_oddities_are_skipped_with_a_warning(cli, tree):
    links = {"loop": "loop", "up": ".", "lib/abs": tree / "main.py", "dangling": "nothing"}
    leaving = {"out": "../elsewhere", "root": "/etc/passwd", "sly": "up/.."}
    for name, target in (links | leaving).items():
        (tree / name).symlink_to(target)
    os.mkfifo(tree / "fifo")
    os.mkfifo(tree / "lib/.gitignore")
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(tree / "socket"))

    result = cli("pack", tree, "-o", "json")

    entries = json.loads(result.stdout)["entries"]
    shipped = {entry["path"]: entry["target"] for entry in entries if entry["type"] == "link"}
    assert shipped == {**links, "lib/abs": "../main.py"}
    warned = {line.split()[2].rstrip(":") for line in result.stderr.splitlines()}
    assert warned == {*leaving, "fifo", "socket", "lib/.gitignore"}


def test_a_worktree_follows_its_repositorys_excludes(cli, tree):
    git = ["git", "-C", tree, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in ("init", "add .", "commit -m first", "worktree add ../second"):
        subprocess.run([*git, *words.split()], check=True, capture_output=True)
    write(tree, {".git/info/exclude": "*.key\n"})
    second = cli.folder / "second"
    write(second, {"lib/private.key": ""})

    assert [entry["path"] for entry in pack(cli, second)["entries"]] == ["lib/a.py", "main.py"]
    assert [entry["path"] for entry in pack(cli, second / "lib")["entries"]] == ["a.py"]


def test_tracked_files_ship_and_what_git_ignores_is_named(cli, tree):
    write(
        tree, dict.fromkeys(["data/raw.csv", "data/schema.csv", "out/a", "lib/x.log", "y.log"], "")
    )
    write(tree, {".gitignore": "data/\n*.log\n", "out/.gitignore": "*\n"})
    for words in ("init", "add -f data/schema.csv lib/x.log"):
        subprocess.run(["git", "-C", tree, *words.split()], check=True, capture_output=True)

    def shipped(folder):
        return [entry["path"] for entry in pack(cli, folder)["entries"] if entry["type"] == "file"]

    assert shipped(tree) == [".gitignore", "data/schema.csv", "lib/a.py", "lib/x.log", "main.py"]
    assert shipped(tree / "lib") == ["a.py", "x.log"]
    notice = (
        "not shipping data/raw.csv, out/.gitignore, out/a, y.log, which git ignores; "
        "to ship one, add a line"
    )
    assert notice in cli("pack", tree).stderr
    write(tree, {".rayignore": "!data/\n!out/\n"})
    assert {"data/raw.csv", "out/a"} <= set(shipped(tree))
    write(tree, {".rayignore": "/*\n!data/\n"})
    assert shipped(tree) == ["data/schema.csv"]


def test_credentials_stay_behind_unless_rayignore_asks_for_them(cli, tree):
    key = "-----BEGIN PRIVATE KEY-----" + "A" * 1700
    secret = {".env": "", "lib/.env.prod": "", "tls.pem": key, "project-1.json": key, ".aws/c": ""}
    harmless = {".env.example": "", "ca.pem": "-----BEGIN CERTIFICATE-----", "a.json": " " * 2000}
    write(tree, secret | harmless | {".gitignore": ".env\n", ".rayignore": "*\n!*\n"})

    result = cli("pack", tree, "-o", "json")

    shipped = {entry["path"] for entry in json.loads(result.stdout)["entries"]}
    assert shipped & {*secret, *harmless} == set(harmless)
    names = "lib/.env.prod, project-1.json, tls.pem, .aws/, .env"
    assert f"not shipping {names}, which may hold credentials" in result.stderr
    write(tree, {".rayignore": "!.env\n"})
    assert {entry["path"] for entry in pack(cli, tree)["entries"]} & set(secret) == {".env"}


def test_a_folder_of_which_nothing_ships_draws_a_warning(cli, tree):
    assert cli("pack", tree).stderr.count("no file in") == 0
    write(tree, {".gitignore": "*\n"})

    assert (
        f"no file in {tree} is shipped; main.py is left out by .gitignore:1"
        in cli("pack", tree).stderr
    )


def test_our_own_state_never_ships(cli, tree):
    cli.env["XDG_STATE_HOME"] = str(tree / "state")
    write(tree, {"state/heliostat/api-token": "", "state/other": ""})

    shipped = [entry["path"] for entry in pack(cli, tree)["entries"]]

    assert shipped == ["lib/a.py", "main.py", "state/other"]


def test_a_file_that_cannot_be_shipped_is_named(ordinary_cli):
    cli = ordinary_cli
    tree = cli.folder / "tree"
    write(tree, {"private": "x"})
    (tree / "private").chmod(0o600)
    assert f"cannot read {tree}/private: Permission denied" in cli("pack", tree, code=1).stderr
    (tree / "private").unlink()

    odd = tree / os.fsdecode(b"caf\xe9")
    odd.touch()
    assert r'caf\xe9" is not UTF-8' in cli("pack", tree, code=1).stderr
    odd.unlink()

    (tree / "busy").write_bytes(bytes(200_000_000))
    with subprocess.Popen(["sh", "-c", "while echo x >>busy; do :; done"], cwd=tree) as writer:
        try:
            assert f"{tree}/busy keeps changing" in cli("pack", tree, code=1).stderr
        finally:
            writer.kill()


def test_too_large_a_tree_is_refused_before_any_job_exists(cli, tree):
    write(tree, {"data/raw/sparse": ""})
    os.truncate(tree / "data/raw/sparse", 11 << 30)

    refusal = cli("run", "--working-dir", tree, "--", "true", code=125).stderr

    assert "over the limit of 10 GiB" in refusal
    assert "11 GiB          1 file  data/raw/" in refusal
    assert cli.get("jobs") == []
