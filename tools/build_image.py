"""Writes the operator's and the submitter's images as OCI archives, for one processor or more."""

import argparse
import gzip
import hashlib
import io
import json
import subprocess
import sys
import tarfile
import zoneinfo
from pathlib import Path

# Each program, and the name under which KubeRay's manifests call it.
ALIASES = {"heliostat": "manager", "heliostat-submit": "submitter"}
# By the code in an ELF header.
PROCESSORS = {62: "amd64", 183: "arm64"}
MEDIA = "application/vnd.oci.image"
ZONES = Path("/usr/share/zoneinfo")
# The bundle under /etc may also hold the private authorities of whoever builds the image.
PUBLIC_AUTHORITIES = Path("/usr/share/ca-certificates/mozilla")


def pack(files: dict[str, bytes], links: dict[str, str] | None = None) -> bytes:
    """A tar archive that depends on nothing but its contents."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(content), 0o755 if name in ALIASES else 0o644
            tar.addfile(entry, io.BytesIO(content))
        for name, target in (links or {}).items():
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.SYMTYPE, target
            tar.addfile(entry)
    return archive.getvalue()


def time_zones() -> dict[str, bytes]:
    """This machine's zone files, by their paths in the image."""
    paths = (ZONES / name for name in sorted(zoneinfo.available_timezones() - {"localtime"}))
    zones = {str(path.relative_to("/")): path.read_bytes() for path in paths}
    if not zones:
        sys.exit(f"{ZONES} has no time zones; install tzdata")
    return zones


def certificate_bundle() -> dict[str, bytes]:
    """The public certificate authorities, with which the operator checks a webhook's server."""
    bundle = b"".join(path.read_bytes() for path in sorted(PUBLIC_AUTHORITIES.glob("*.crt")))
    if not bundle:
        sys.exit(f"{PUBLIC_AUTHORITIES} has no certificates; install ca-certificates")
    return {"etc/ssl/certs/ca-certificates.crt": bundle}


def digest(content: bytes) -> str:
    return "sha256:" + hashlib.sha256(content).hexdigest()


class Layout:
    """The files of an OCI archive."""

    def __init__(self) -> None:
        self.files = {"oci-layout": b'{"imageLayoutVersion": "1.0.0"}'}

    def add(self, kind: str, content: bytes) -> dict[str, object]:
        self.files["blobs/" + digest(content).replace(":", "/")] = content
        return {"mediaType": f"{MEDIA}.{kind}", "digest": digest(content), "size": len(content)}

    def add_document(self, kind: str, **fields: object) -> dict[str, object]:
        document = {"schemaVersion": 2, "mediaType": f"{MEDIA}.{kind}", **fields}
        return self.add(kind, json.dumps(document).encode())

    def add_image(self, program: Path) -> dict[str, object]:
        """Adds an image of that static program. The operator's has zones and authorities too."""
        code = program.read_bytes()
        data = time_zones() | certificate_bundle() if program.name == "heliostat" else {}
        layer = pack({program.name: code, **data}, {ALIASES[program.name]: program.name})
        processor = PROCESSORS[int.from_bytes(code[18:20], "little")]
        platform = {"os": "linux", "architecture": processor}
        config = {
            **platform,
            "config": {"User": "65532:65532", "Entrypoint": [f"/{program.name}"]},
            "rootfs": {"type": "layers", "diff_ids": [digest(layer)]},
        }
        entry = self.add_document(
            "manifest.v1+json",
            config=self.add("config.v1+json", json.dumps(config).encode()),
            layers=[self.add("layer.v1.tar+gzip", gzip.compress(layer, mtime=0))],
        )
        return {**entry, "platform": platform}


def build_archive(programs: list[Path], tag: str) -> bytes:
    layout = Layout()
    images = [layout.add_image(program) for program in programs]
    entry = layout.add_document("index.v1+json", manifests=images) if images[1:] else images[0]
    entry["annotations"] = {"org.opencontainers.image.ref.name": tag}
    layout.files["index.json"] = json.dumps({"schemaVersion": 2, "manifests": [entry]}).encode()
    return pack(layout.files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folders", type=Path, nargs="+", help="each processor's programs, this machine's first"
    )
    parser.add_argument("--output", type=Path, required=True, help="the folder to write to")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    for name in ALIASES:
        programs = [folder / name for folder in arguments.folders]
        version = subprocess.check_output([programs[0], "--version"], text=True).split()[1]
        archive = arguments.output / f"{name}.tar"
        archive.write_bytes(build_archive(programs, version))
        print(f"{archive}: {name}:{version}, {archive.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
