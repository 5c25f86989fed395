"""Follows a page of the manual in a shell, as its reader would.

A code block with a `title` is a file to save. A `console` block has commands, each with lines that
it must print. An `sh` block installs something, so it needs the network.
"""

import contextlib
import re
import shlex
import subprocess

from support.cli import CHECKOUT, without_banner

DOCS = CHECKOUT / "docs"
# What differs from one run to the next.
VARYING = [
    r"\b(\d+(\.\d+)?(ms|[smhd]))+\b",  # A duration.
    r"-[bcdfghj-np-tv-z2-9]{5}\b",  # The suffix of a generated name.
    r"\b[0-9a-f]{12,}\b",  # A digest or a token.
    r"(?<=:)\d{5}\b",  # A free port.
    r"(?<![\w.:/])/[\w./-]+",  # An absolute path.
]
# These lines of a page are not looked for. A timeline lacks a stage that was too short to be seen.
UNCHECKED = r"|\.\.\.|\^C|.*s +#+"


def comparable(line):
    return re.sub("|".join(VARYING), "*", line).split()


def code_blocks(page, heading=""):
    """The language, the title and the text of each block, from `heading` on."""
    text = page.read_text()
    block = r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```'
    return re.findall(block, text[text.index(heading) :], re.MULTILINE | re.DOTALL)


def installation(page):
    return "".join(text for language, _, text in code_blocks(page) if language == "sh")


class Reader:
    """`values` maps each placeholder that the reader is told to replace to its replacement."""

    def __init__(self, process, values):
        self._process = process
        self._values = values
        self._type("exec 2>&1; set -m")  # With job control, a background command gets SIGINT.

    def save_files(self, page):
        for _, title, text in code_blocks(page):
            if title:
                self._save(title, text)

    def follow(self, page, heading=""):
        commands = 0
        for language, title, text in code_blocks(page, heading):
            if title:
                self._save(title, text)
            elif language == "console":
                for entry in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                    command, *shown = entry.splitlines()
                    self._check(command, shown)
                    commands += 1
        assert commands

    def _save(self, name, text):
        self._check(f"printf %s {shlex.quote(text)} >{name}", [])

    def _check(self, command, shown):
        """The lines that the page shows must come in order, and others may lie between them."""
        wanted = [line for line in shown if not re.fullmatch(UNCHECKED, line)]
        code, printed = self._interrupt(command, wanted[-1]) if "^C" in shown else self.run(command)
        report = f"$ {command}\n{printed}"
        assert code == 0, report
        remaining = map(comparable, printed.splitlines())
        for line in wanted:
            assert comparable(line) in remaining, f"the page has {line!r}, but:\n{report}"

    def run(self, command):
        """Returns the exit code and the output."""
        self._type(f'{{ {command}\n}} </dev/null; echo "END $?"')
        text = self._read_until(lambda line: re.search(r"END \d+$", line))
        printed, _, code = text.rpartition("END ")
        return int(code), printed

    def _interrupt(self, command, last_line):
        self._type(f"{command} </dev/null &")
        printed = self._read_until(lambda line: comparable(line) == comparable(last_line))
        self.run("kill -INT $!; wait $!")
        return 0, printed

    def _type(self, line):
        for placeholder, value in self._values.items():
            line = line.replace(placeholder, value)
        print(line, file=self._process.stdin, flush=True)

    def _read_until(self, is_last):
        lines = []
        while not lines or not is_last(lines[-1]):
            lines.append(self._process.stdout.readline())
            assert lines[-1], "the shell has ended after:\n" + "".join(lines)
        return without_banner("".join(lines))


@contextlib.contextmanager
def reading(shell=("bash",), values=(), **options):
    """`shell` is a command that ends by running bash."""
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(shell, text=True, **pipes, **options) as process:
        try:
            yield Reader(process, dict(values))
        except BaseException:
            process.kill()
            raise
