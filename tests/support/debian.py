"""A Debian 12 that has nothing but apt, so that nothing installed here hides a missing step."""

import contextlib
import os
import secrets
import shutil

from support.release import shell

# Not chroot, in which the kernel refuses user namespaces.
ENTER = """mount --rbind "$0" "$0" && cd "$0" && mount -t proc proc proc
    for folder in dev sys; do mount --rbind /$folder $folder; done
    mount --bind "$1" var/cache/ccache && pivot_root . mnt && umount --lazy /mnt || exit
    shift; "$@"; exit"""


class Debian:
    def __init__(self, root):
        self.root = root

    def command(self, script):
        compiled = shell("ccache", "--get-config=cache_dir").strip()
        variables = {
            "PATH": "/usr/sbin:/usr/bin",
            "HOME": "/root",
            "CCACHE_DIR": "/var/cache/ccache",
            "PIP_CERT": "/etc/authorities.crt",
            "NODE_EXTRA_CA_CERTS": "/etc/authorities.crt",
            **{name: value for name, value in os.environ.items() if name.endswith("_proxy")},
        }
        isolate = ["unshare", "--mount", "--pid", "--fork", "--kill-child"]
        clean = ["env", "-i", *map("=".join, variables.items())]
        return [*isolate, "sh", "-c", ENTER, self.root, compiled, *clean, "bash", "-ec", script]

    def __call__(self, script):
        return shell(*self.command(script))


@contextlib.contextmanager
def copy_of(pristine):
    root = pristine.with_name("debian-" + secrets.token_hex(3))
    shell("cp", "--archive", pristine, root)
    try:
        yield Debian(root)
    finally:
        shutil.rmtree(root)
