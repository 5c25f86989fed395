"""Runs commands against the local target, and controls the background service that they start."""

import contextlib
import fcntl
import os
import signal

import yaml

from support.cli import Cli, eventually
from support.failure_report import last_lines


class LocalCli(Cli):
    def __init__(self, folder, isolation, user, python):
        variables = {"HOME": str(folder), "HELIOSTAT_ISOLATION": isolation}
        super().__init__(folder, user=user, HELIOSTAT_PYTHON=str(python), **variables)
        self.isolation = isolation
        self.python = python
        self._locks = contextlib.ExitStack()

    def keep_service(self):
        """Makes the home folder, and holds the lock that keeps the service running.

        Otherwise the service would exit whenever a test pauses for 2 s.
        """
        lock = self.home / "clients.lock"
        self.home.mkdir(mode=0o700, exist_ok=True)
        lock.touch(mode=0o600)
        for path in (self.home, lock) if self.user else ():
            os.chown(path, self.user, self.user)
        fcntl.flock(self._locks.enter_context(lock.open()), fcntl.LOCK_SH)

    @contextlib.contextmanager
    def service_unattended(self):
        """Lets the service exit for idleness while the block runs."""
        self._locks.close()
        yield
        self.keep_service()

    def await_service_exit(self, pause=0.1):
        """Lets the service exit for idleness. The next command starts another, which is kept."""
        with self.service_unattended():
            eventually(lambda: not self.service_pid(), pause)

    def service_pid(self):
        try:
            return int((self.home / "service.pid").read_text())
        except FileNotFoundError:
            return None

    def kill_service(self):
        """The next command starts another."""
        os.kill(self.service_pid(), signal.SIGKILL)

    def configure(self, **settings):
        """The file is replaced in one step, since the service may be reading it."""
        (self.folder / "next-config").write_text(yaml.safe_dump(settings))
        os.replace(self.folder / "next-config", self.home / "config.yaml")

    def logs(self):
        """The end of the service's log, and of each container's."""
        paths = [self.home / "service.log", *self.home.glob("pods/*/logs/*.log")]
        return "\n".join(f"{path}:\n{last_lines(path)}" for path in paths)

    def shut_down(self):
        """Deletes every object that makes pods, and tells the service to exit."""
        self.end_commands()
        try:
            if (self.home / "service.log").exists():
                for kind in ("cronjobs", "jobs", "services", "clusters"):
                    self("delete", kind, "--all")
                with contextlib.suppress(ProcessLookupError, TypeError):
                    os.kill(self.service_pid(), signal.SIGTERM)
        finally:
            self._locks.close()
