"""`exec`, `port-forward` and `debug`, on the shared cluster."""

import pytest

from support import ways_in


@pytest.fixture
def kubectl(shared_cluster):
    return shared_cluster


def test_exec_passes_bytes_arguments_and_the_exit_code(cli):
    ways_in.check_exec_with_pipes(cli, "shared")


def test_exec_gives_a_terminal(cli):
    ways_in.check_exec_on_a_terminal(cli, "shared")


def test_exec_names_the_right_that_it_lacks(cli_as, kubectl):
    cli = cli_as(kubectl.token_for(("get,list", "rayjobs,rayclusters,pods")))

    for words, code in (["exec", "shared", "--", "true"], 125), (["debug", "shared"], 1):
        assert "needs the get and create permissions on pods/exec" in cli(*words, code=code).stderr


def test_port_forward_reaches_a_pods_loopback_for_this_user_only(cli):
    ways_in.check_port_forward(cli, "shared", "--pod", "fixed", passes_half_close=False)


@pytest.mark.slow
def test_rays_own_client_takes_the_dashboards_address(cli):
    ways_in.check_rays_clients(cli, cli.start("dashboard", "shared").stdout.readline().strip())


@pytest.mark.slow
def test_debug_reaches_a_task_an_actor_and_the_driver(cli):
    ways_in.check_debug(cli)
