"""Logs that are printed with a test that fails."""

import contextlib

_readers = []


@contextlib.contextmanager
def shown_on_failure(title, read):
    """Adds what `read()` returns to the report of any test that fails inside this context."""
    _readers.append((title, read))
    try:
        yield
    except BaseException:
        # The fixture itself has failed, and it will be gone when the report is made.
        print(f"{title}:\n{read()}")
        raise
    finally:
        _readers.remove((title, read))


def sections():
    return [(title, read()) for title, read in _readers]


def last_lines(path, count=200):
    if not path.is_file():
        return "There is no such file."
    return "".join(path.read_text(errors="replace").splitlines(keepends=True)[-count:])
