"""The simulator must catch each of these bugs. Run this with `./dev test --full sim`.

Production code has no switches for them: each is planted in a copy of one source file, whose object
is linked ahead of the libraries.
"""

import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/release"


@dataclass(frozen=True)
class Bug:
    source: str
    edits: dict[str, str]
    command: str
    violation: str


BUGS = {
    "resubmit on 404": Bug(
        "src/plan/job/driver_steps.cc",
        {"if (!ctx.status.driver_status.empty() || ray_is_new) {": "if (ray_is_new && false) {"},
        "simulate seeds 1-2000",
        "one-driver: a second driver started",
    ),
    "verdict from the submitter": Bug(
        "src/plan/job/driver_steps.cc",
        {
            "TakeVerdict(JobContext& ctx) {": """TakeVerdict(JobContext& ctx) {
                if (const auto end = ctx.submitter_end()) {
                  ctx.next.driver_status = end->failed ? driver::kFailed : driver::kSucceeded;
                  return Conclude(ctx);
                }"""
        },
        "simulate replay broken-submitter",
        "rays-verdict: ",
    ),
    "overlapping retry": Bug(
        "src/plan/job/plan.cc",
        {"&& !keeps_cluster && !ctx.pods.empty())": "&& false)"},
        "simulate replay retry",
        "no-overlap: pod ",
    ),
    "id stored after the submit": Bug(
        "src/engine/reconciler.cc",
        {
            "context_.poller.Ask({kind_, key_}, plan.questions);": """
                if (!plan.actions.empty() && plan.actions[0].verb == Verb::kSubmit) {
                  co_await Act(self, plan.actions);
                  plan.actions.clear();
                }"""
        },
        "simulate seeds 1-2000",
        "rays-verdict: a healthy attempt was failed: The cluster already has a job",
    ),
    "scale-down from a stale cache": Bug(
        "src/engine/reconciler.cc",
        {
            "if (done.insert(query).second)": (
                "if (kind_ != Kind::kRayCluster && done.insert(query).second)"
            ),
            "co_return co_await WriteThroughCache(self, store.PatchStatus(": """
                if (kind_ == Kind::kRayCluster) MakeObject(patch).erase("metadata");
                co_return co_await WriteThroughCache(self, store.PatchStatus(""",
        },
        "simulate seeds 1-2000",
        "only-surplus: ",
    ),
    "a job that starts before its tick is recorded": Bug(
        "src/plan/cron/plan.cc",
        {"if (job.is_deleting() || job.Label(": "if (!job.is_deleting() || job.Label("},
        "simulate crons 1-2000",
        "one-job-per-tick: ",
    ),
    "missed ticks replayed": Bug(
        "src/plan/cron/plan.cc",
        {"Latest(since, world.now)": "Latest(since, std::min(since + 1min, world.now))"},
        "simulate replay missed-ticks",
        "on-schedule: ",
    ),
    "a timer that trusts the clock": Bug(
        "src/plan/cron/plan.cc",
        {"kClockCheckInterval = 15s": "kClockCheckInterval = 15h"},
        "simulate crons 1-2000",
        "progress: the tick at ",
    ),
    "traffic for a cluster that only has a proxy": Bug(
        "src/plan/service/context.cc",
        {"cluster.Runs(goal->config) &&": ""},
        "simulate replay bad-upgrade",
        "served-first: ",
    ),
    "a deletion that only waits for the delay": Bug(
        "src/plan/service/drain.cc",
        {"status == driver::kSucceeded": "status != driver::kFailed"},
        "simulate services 1-100",
        "drained-first: ",
    ),
    "a config that is sent again after a restart": Bug(
        "src/engine/serve_watcher.cc",
        {"HoldsServeConfig(details, request) ||": ""},
        "simulate services 1-100",
        "no-repeat: ",
    ),
    "a cluster made before the old ones have gone": Bug(
        "src/plan/service/upgrade.cc",
        {">= context.spec.MaxClusters()": "> context.spec.MaxClusters()"},
        "simulate replay recreate",
        "cluster-limit: ",
    ),
    "a queue that takes the newest job first": Bug(
        "src/plan/queue/queue.cc",
        {"job.created(), length,": "Time() - job.created(), length,"},
        "simulate queues 1-500",
        "queue-order: ",
    ),
    "a suspension from a stale cache": Bug(
        "src/plan/queue/idleness.cc",
        {"if (suspends)": "if (suspends && false)"},
        "simulate queues 1-500",
        "idle-only: the cluster was suspended while q-",
    ),
    "a suspension that overlooks a notebook": Bug(
        "src/plan/queue/idleness.cc",
        {'drivers["running"].Int() > 0': 'drivers["running"].Int() > 9'},
        "simulate queues 1-500",
        "idle-only: the cluster was suspended while driver ",
    ),
    "a cache that trusts its watch for ever": Bug(
        "src/store/informer.cc",
        {"loop_.Uptime() - listed_at_ >= interval": "interval < 0s"},
        "simulate seeds 1-2000",
        "progress: ",
    ),
    # These races are so rare that simulation_test.cc has to set them up.
    "a slot freed for a job that the cache lacks": Bug(
        "src/plan/queue/queue.cc",
        {"name).uid() != uid)": "name).uid() != uid && false)"},
        "simulation_tests --gtest_filter=*.AStaleLeaderDoesNotFreeTheSlotOfAJobThatItHasYetToSee",
        "queue-limit: ",
    ),
    "a cluster made from a stale job": Bug(
        "src/plan/job/preconditions.cc",
        {"any_of(plan.actions, makes_cluster))": "any_of(plan.actions, makes_cluster) && false)"},
        "simulation_tests --gtest_filter=*.AStaleLeaderDoesNotMakeADeletedClusterAgain",
        "attempt-limit: attempt 2 began",
    ),
    "reads kept across a change of verdict": Bug(
        "src/engine/reconciler.cc",
        {"!= needed.decision) done": "!= needed.decision && false) done"},
        "simulation_tests --gtest_filter=*.AClusterDeletedBetweenTwoReadsIsNoEviction",
        "attempt-limit: attempt 2 began",
    ),
}


def command_for(target: str) -> list[str]:
    """The compiler's arguments, from the compiler on, in the last step that makes `target`."""
    steps = subprocess.check_output(["ninja", "-t", "commands", "-s", target], cwd=BUILD, text=True)
    words = shlex.split(steps.removeprefix(": && ").partition(" && ")[0])
    return words[next(at for at, word in enumerate(words) if "clang++" in word) :]


def with_option(command: list[str], option: str, value: Path) -> list[str]:
    at = command.index(option) + 1
    return [*command[:at], str(value), *command[at + 1 :]]


def compile_with(bug: Bug, folder: Path) -> Path:
    text = (ROOT / bug.source).read_text()
    for old, new in bug.edits.items():
        assert text.count(old) == 1, f"{bug.source} has changed; plant the bug anew"
        text = text.replace(old, new)
    source, output = folder / "planted.cc", folder / "planted.o"
    source.write_text(text)
    command = command_for(f"CMakeFiles/{Path(bug.source).parts[1]}.dir/{bug.source}.o")
    for option, value in {"-c": source, "-o": output, "-MF": folder / "planted.d"}.items():
        command = with_option(command, option, value)
    subprocess.run(command, cwd=BUILD, check=True)
    return output


def link_with(bug: Bug, target: str, folder: Path) -> Path:
    program = folder / target
    linker, *arguments = with_option(command_for(target), "-o", program)
    subprocess.run([linker, compile_with(bug, folder), *arguments], cwd=BUILD, check=True)
    return program


@pytest.mark.parametrize("name", BUGS)
def test_the_simulator_catches(name: str, tmp_path: Path) -> None:
    bug = BUGS[name]
    target, *arguments = bug.command.split()
    command = [link_with(bug, target, tmp_path), *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1, result.stdout + result.stderr
    assert bug.violation in result.stdout
