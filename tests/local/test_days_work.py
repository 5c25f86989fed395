"""A day's work without YAML, on real Ray."""

import pytest

from support.days_work import sdk_environment, work_in_notebook, work_with_commands, work_with_sdk
from support.fault_proxy import serving
from support.inbox import Inbox

pytestmark = pytest.mark.real_ray


@pytest.fixture
def inbox(cli):
    with serving(Inbox()) as server:
        cli.configure(notifications={"receivers": [{"webhook": f"http://{server.address}/hook"}]})
        yield server


def test_with_commands(cli, inbox):
    work_with_commands(cli, inbox)


@pytest.mark.slow
def test_with_the_sdk(cli, inbox):
    with sdk_environment(cli):
        work_with_sdk(cli, inbox, {})


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["namespaces", "none"])
def test_in_a_notebook(cli, isolation):
    with sdk_environment(cli):
        work_in_notebook(cli, isolation=isolation)
