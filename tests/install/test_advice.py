"""The command that a missing extra prints, for each way in which the package may have come."""

import json
from importlib.metadata import PathDistribution

import pytest

from tenarms.running import installation

WHEEL = "https://example.invalid/wheels/tenarms-0.1.0-py3-none-any.whl"
GIT = {"url": "file:///ten arms", "vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.fixture
def advice(tmp_path, monkeypatch):
    def advice(origin):
        if origin:
            (tmp_path / "direct_url.json").write_text(json.dumps(origin))
        monkeypatch.setattr(
            installation, "distributions", lambda name: [PathDistribution(tmp_path)]
        )
        return installation.install_command("teach")

    return advice


def test_an_address_is_named_again(advice):
    assert advice({"url": WHEEL}) == f'pip install "tenarms[teach] @ {WHEEL}"'
    assert advice(GIT) == 'pip install "tenarms[teach] @ git+file:///ten%20arms@abc"'


def test_only_a_sites_wheel_names_a_site(advice):
    for origin, site in [({"url": WHEEL}, "https://example.invalid"), (GIT, None)]:
        advice(origin)
        assert installation.course_site() == site


def test_an_editable_clone_stays_editable(advice, tmp_path):
    origin = {"url": tmp_path.as_uri(), "dir_info": {"editable": True}}
    assert advice(origin) == f'pip install -e "{tmp_path}[teach]"'


@pytest.mark.parametrize("origin", [None, {"url": "file:///deleted/tenarms.whl"}])
def test_a_source_that_is_unknown_or_gone_is_asked_for(advice, origin):
    assert advice(origin).startswith('pip install "PATH[teach]"')
