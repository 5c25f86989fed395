"""Writes the operator's and the submitter's images as OCI archives, each of one static program."""

import argparse
import gzip
import hashlib
import io
import json
import platform
import subprocess
import tarfile
from pathlib import Path

# Each program, and the name under which KubeRay's manifests call it.
ALIASES = {"heliostat": "manager", "heliostat-submit": "submitter"}
MEDIA = "application/vnd.oci.image"


def pack(files: dict[str, bytes], mode: int, links: dict[str, str] | None = None) -> bytes:
    """A tar archive that depends on nothing but its contents."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(content), mode
            tar.addfile(entry, io.BytesIO(content))
        for name, target in (links or {}).items():
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.SYMTYPE, target
            tar.addfile(entry)
    return archive.getvalue()


def digest(content: bytes) -> str:
    return "sha256:" + hashlib.sha256(content).hexdigest()


def build_image(program: Path, tag: str) -> bytes:
    files = {"oci-layout": b'{"imageLayoutVersion": "1.0.0"}'}

    def add_blob(kind: str, content: bytes) -> dict[str, object]:
        files["blobs/" + digest(content).replace(":", "/")] = content
        return {"mediaType": f"{MEDIA}.{kind}", "digest": digest(content), "size": len(content)}

    layer = pack({program.name: program.read_bytes()}, 0o755, {ALIASES[program.name]: program.name})
    config = {
        "os": "linux",
        "architecture": {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()],
        "config": {"User": "65532:65532", "Entrypoint": [f"/{program.name}"]},
        "rootfs": {"type": "layers", "diff_ids": [digest(layer)]},
    }
    manifest = {
        "schemaVersion": 2,
        "mediaType": f"{MEDIA}.manifest.v1+json",
        "config": add_blob("config.v1+json", json.dumps(config).encode()),
        "layers": [add_blob("layer.v1.tar+gzip", gzip.compress(layer, mtime=0))],
    }
    entry = add_blob("manifest.v1+json", json.dumps(manifest).encode())
    entry["annotations"] = {"org.opencontainers.image.ref.name": tag}
    files["index.json"] = json.dumps({"schemaVersion": 2, "manifests": [entry]}).encode()
    return pack(files, 0o644)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder with the built programs")
    parser.add_argument("output", type=Path, help="the folder to write to")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    for name in ALIASES:
        program = arguments.programs / name
        version = subprocess.check_output([program, "--version"], text=True).split()[1]
        archive = arguments.output / f"{name}.tar"
        archive.write_bytes(build_image(program, version))
        print(f"{archive}: {name}:{version}, {archive.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
