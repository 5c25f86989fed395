"""The programs in examples/."""

import json
import re
import sysconfig
import urllib.request
from pathlib import Path

import pytest

from support.cli import CHECKOUT
from support.peers import peer

pytestmark = pytest.mark.real_ray

EXAMPLES = CHECKOUT / "examples"
MODEL, NEEDS_MODEL = peer("MODEL")


@pytest.mark.slow
def test_pi_is_estimated(cli):
    assert "pi is about 3.14" in cli("run", EXAMPLES / "pi.yaml").stdout


@pytest.mark.slow
def test_ray_data_counts_the_words(cli):
    command = ["--", "python", "word_count.py"]

    counted = cli("run", "--workers=2", "--working-dir", EXAMPLES, *command).stdout

    sources = Path(sysconfig.get_path("stdlib"), "json").glob("*.py")
    words = re.findall("[a-z]+", " ".join(path.read_text() for path in sources).lower())
    commonest = max(set(words), key=words.count)
    assert f"{words.count(commonest):6} {commonest}\n" in counted


@pytest.mark.slow
def test_training_resumes_after_a_suspension_and_a_lost_head(cli):
    cli.configure(claims={"checkpoints": str(cli.folder / "checkpoints")})
    cli("run", "-d", "job.yaml", cwd=EXAMPLES / "training")

    cli.await_output("training", "saved step 10")
    cli("suspend", "training")
    cli("resume", "training")
    cli.await_output("training", "attempt 2 starts")
    [head] = cli.get("pods", "-l", "ray.io/node-type=head")
    cli("delete", "pod", head["metadata"]["name"])
    cli("wait", "training")

    first, second, third = (cli("logs", "training", "--attempt", n).stdout for n in (1, 2, 3))
    suspended_at = int(re.findall(r"saved step (\d+)", first)[-1])
    assert f"attempt 2 starts at step {suspended_at}\n" in second
    assert int(re.search(r"attempt 3 starts at step (\d+)", third)[1]) >= suspended_at
    assert "y = 3.000x + 1.000\n" in third


@pytest.mark.parametrize("fetched", [pytest.param(MODEL, marks=NEEDS_MODEL)])
def test_the_served_model_finds_the_closest_sentence(cli, fetched):
    cli.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(fetched / "wheels")}
    offline = ["--env", "HF_HUB_OFFLINE=1", "--env", f"HF_HUB_CACHE={fetched / 'hub'}"]
    cli("run", "-d", "service.yaml", "--working-dir", ".", *offline, cwd=EXAMPLES / "similarity")
    url = cli("wait", "similarity").stdout.strip()

    asked = {"question": "Who has a pet?", "sentences": ["Rain is due", "Ann walks her dog"]}
    with urllib.request.urlopen(url, json.dumps(asked).encode()) as response:
        assert json.load(response) == [{"sentence": "Ann walks her dog", "score": 0.4}]
