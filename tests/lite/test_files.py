"""What the build puts in lite/ and wheels/."""

import hashlib
import json
import re
from zipfile import ZipFile

import pytest

from tenarms.running.notebook_file import read_notebook
from tenarms.running.rebuild import rebuild
from tests.lite.mock_distribution import LOCK
from tests.site.pages import ROOT, SITE

EXERCISES = sorted(ROOT.glob("exercises/*/*.ipynb"))


def test_the_files_are_the_exercises_and_no_other():
    assert sorted(file.name for file in SITE.glob("lite/files/*")) == [e.name for e in EXERCISES]
    (wheel,) = SITE.glob("wheels/*")
    with ZipFile(wheel) as archive:
        packed = [archive.read(name) for name in archive.namelist() if name.endswith(".ipynb")]
    assert sorted(packed) == sorted(exercise.read_bytes() for exercise in EXERCISES)


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda path: path.stem)
def test_grading_takes_the_browsers_copy_for_the_release(exercise):
    release = read_notebook(exercise)
    rebuilt = rebuild(release, read_notebook(SITE / "lite/files" / exercise.name))
    assert (rebuilt.repairs, rebuilt.answers) == ([], {})
    assert [cell.source for cell in rebuilt.notebook.cells] == [c.source for c in release.cells]


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda path: path.stem)
def test_each_link_leads_to_a_place_on_the_site(exercise):
    text = (SITE / "lite/files" / exercise.name).read_text(encoding="utf-8")
    links = re.findall(r"\]\((\.[^)#]*)#?([^)]*)\)", text)
    assert len(links) > 2
    for path, anchor in links:
        page = (SITE / "lite/notebooks" / path).read_text(encoding="utf-8")
        assert not anchor or f'id="{anchor}"' in page, (path, anchor)


def test_only_matplotlib_and_its_needs_come_from_pyodides_distribution():
    ours = json.loads((SITE / LOCK).read_bytes())["packages"]
    theirs = json.loads((ROOT / "node_modules/pyodide/pyodide-lock.json").read_bytes())["packages"]
    version = json.loads((ROOT / "package.json").read_bytes())["dependencies"]["pyodide"]
    remote = {name for name, package in ours.items() if "://" in package["file_name"]}
    assert remote == {"matplotlib", "six", *theirs["matplotlib"]["depends"]} - {"numpy"}
    for name, package in ours.items():
        if name in remote:
            assert package["file_name"].endswith(f"/v{version}/full/{theirs[name]['file_name']}")
            assert package["sha256"] == theirs[name]["sha256"]
        else:
            hosted = (SITE / LOCK).parent / package["file_name"]
            assert package["sha256"] == hashlib.sha256(hosted.read_bytes()).hexdigest()
