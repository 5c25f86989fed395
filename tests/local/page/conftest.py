import pytest

from browser import chromium
from support.page import running_ui, tab_at


@pytest.fixture
def browser(cli):
    """It ends before `cli` looks for processes that were left behind."""
    with chromium() as made:
        yield made


@pytest.fixture
def tab(cli, browser):
    with running_ui(cli) as url, tab_at(browser, url) as made:
        yield made
