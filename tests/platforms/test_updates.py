"""Several downloads of one assignment, and unpacking that is cut short."""

import itertools
import shutil
from pathlib import Path

import pytest

from tenarms.grading.downloads import unpack
from tests.platforms.helpers import NAME, notebook, read_files, write_files

# An older and a newer file name, and the days of the two downloads.
VERSIONS = {
    "canvas": ("lee_1_99_a.ipynb", "lee_1_100_a-1.ipynb", 5, 1),
    "blackboard": (
        "W_lee_attempt_2026-03-01-09-00-00_a.ipynb",
        "W_lee_attempt_2026-03-02-09-00-00_b.ipynb",
        5,
        1,
    ),
    "moodle": ("L_1_assignsubmission_file/a.ipynb", "L_1_assignsubmission_file/b.ipynb", 1, 5),
    "plain": ("lee.ipynb", "lee.ipynb", 1, 5),
}


def current(course):
    (student,) = course.submitters(NAME)
    return list(read_files(course.submitted(student, NAME)).values())


def kept(course):
    return set(read_files(course.root / "submitted").values())


@pytest.mark.parametrize("platform", VERSIONS)
def test_newer_work_replaces_older_and_never_the_reverse(course, download, platform):
    old, new, old_day, new_day = VERSIONS[platform]
    download({old: b"old"}, old_day)
    download({new: b"new"}, new_day)
    (unused,) = download({old: b"old"}, old_day).unused
    assert (current(course), unused.reason) == ([b"new"], "an earlier download held later work")
    assert b"old" in kept(course)

    shutil.rmtree(course.root / "submitted")
    download({new: b"new"}, new_day)
    download({old: b"old"}, old_day)
    assert current(course) == [b"new"]


@pytest.mark.parametrize(
    ("platform", "together"),
    [*((platform, False) for platform in VERSIONS), ("canvas", True), ("blackboard", True)],
)
def test_a_later_blank_notebook_does_not_withdraw_the_work(course, download, platform, together):
    old, new, old_day, new_day = VERSIONS[platform]
    work = notebook("long_run_reward")
    if not together:
        download({old: work}, old_day)
    (unused,) = download(
        {old: work} | {new: notebook()} if together else {new: notebook()}, new_day
    ).unused
    assert (current(course), "it is blank" in unused.reason) == ([work], True)


def test_blank_notebooks_alone_are_still_handed_in(course, download):
    old, new, *_ = VERSIONS["canvas"]
    download({old: notebook(), new: notebook() + b" "})
    assert current(course) == [notebook() + b" "]


def test_deleting_the_folder_lets_an_older_download_in(course, download):
    download({"lee.ipynb": b"new"}, day=2)
    shutil.rmtree(course.submitted("lee", NAME))
    download({"lee.ipynb": b"old"}, day=1)
    assert current(course) == [b"old"]


def test_a_download_of_latecomers_leaves_the_others(course, download):
    download({"ana.ipynb": b"a"})
    assert list(download({"bo.ipynb": b"b"}, day=2).hand_ins) == ["ana", "bo"]


def test_a_student_can_go_back_to_earlier_work(course, download):
    for day, content in enumerate([b"right", b"wrong file", b"right"], start=1):
        download({"lee.ipynb": content}, day)
    assert current(course) == [b"right"]


def test_a_fresh_copy_of_an_old_folder_is_still_old(course, download, tmp_path):
    download({"lee.ipynb": b"old"}, day=1)
    download({"lee.ipynb": b"new"}, day=2)
    unpack(course, NAME, write_files(tmp_path / "copy", {"lee.ipynb": b"old"}))
    assert current(course) == [b"new"]


def test_the_instructors_mending_and_an_extension_survive(course, download):
    download({"lee_LATE_1_9_a.ipynb": b"broken"})
    (course.submitted("1", NAME) / "a.ipynb").write_bytes(b"mended")
    assert not download({"lee_1_9_a.ipynb": b"broken"}, day=2).hand_ins["1"].late
    assert not download({"lee_LATE_1_9_a.ipynb": b"broken"}).hand_ins["1"].late
    assert current(course) == [b"mended"]


def test_work_that_nbgrader_collected_is_kept_when_replaced(course, download):
    write_files(course.submitted("lee", NAME), {"a.ipynb": b"collected"})
    download({"lee.ipynb": b"downloaded"})
    assert current(course) == [b"downloaded"] and b"collected" in kept(course)


def test_a_crash_at_any_step_loses_nothing(course, download, tmp_path, monkeypatch):
    def failing(method):
        def call(*arguments, **options):
            if next(steps) >= crash_at:
                raise OSError("No space left on device")
            return method(*arguments, **options)

        return call

    newer = write_files(tmp_path / "newer", {"lee_1_100_a.ipynb": b"new"})
    for crash_at in itertools.count():  # noqa: B007
        download({"lee_1_99_a.ipynb": b"old"})
        steps = itertools.count()
        with monkeypatch.context() as patch:
            for name in ("mkdir", "write_bytes", "rename", "replace"):
                patch.setattr(Path, name, failing(getattr(Path, name)))
            try:
                unpack(course, NAME, newer)
                break
            except OSError:
                pass
        order = unpack(course, NAME, None).hand_ins["1"].order
        assert current(course) == [{99: b"old", 100: b"new"}[order]]
        unpack(course, NAME, newer)
        assert current(course) == [b"new"] and b"old" in kept(course)
        shutil.rmtree(course.root / "submitted")
    assert crash_at >= 7
