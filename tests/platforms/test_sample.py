"""The made-up class."""

import json

import pytest

from tenarms.cli import main
from tenarms.errors import UserError
from tenarms.grading.collect import NeedsReview, find_notebook
from tenarms.grading.course import Course
from tenarms.grading.downloads import unpack
from tenarms.grading.sample import made_up_class, write_sample
from tenarms.grading.sample.accidents import ACCIDENTS
from tenarms.grading.sheets.filling import Grade, Options, fill_sheet
from tests.platforms.helpers import NAME, NOTEBOOK, assignment, read_files, write_files


@pytest.mark.parametrize("platform", ["Canvas", "Moodle", "Blackboard", "plain"])
def test_each_download_matches_its_sheet(course, platform):
    folder = course.root / "sample-class"
    students = write_sample(course, NAME, folder, 21, platform.lower())
    unpacked = unpack(Course(folder), NAME, folder / "download.zip")
    grades = [Grade(hand_in, 1.0, late=hand_in.late) for hand_in in unpacked.hand_ins.values()]
    sheet = (folder / "sheet.csv").read_text(encoding="utf-8")
    filled = fill_sheet(sheet, NAME, grades, 1.0, Options())
    assert (unpacked.platform, filled.count) == (platform, 20)
    assert len(filled.remarks["In the sheet only"]) == 1
    late = sum(bool(student.late and student.files) for student in students)
    flagged = len(filled.remarks["Late, no --late-penalty"])
    assert late and flagged == (late if platform in ("Canvas", "Moodle") else 0)


def test_every_accident_happens_and_only_some_need_review(course, tmp_path):
    students = [each for each in made_up_class(course, NAME, 50) if each.accident]
    assert [each.accident for each in students] == [accident.__name__ for accident in ACCIDENTS]
    to_review = []
    for student in students:
        folder = write_files(tmp_path / student.username / NAME, student.files)
        try:
            found = find_notebook(folder, assignment().release)
            assert f"student 0-{student.number}\n" in "".join(found.rebuilt.answers.values())
        except NeedsReview:
            to_review.append(student.accident)
    assert to_review == ["cut_short", "not_handed_in", "printed_to_pdf"]


def test_a_seed_fixes_the_class(course, tmp_path):
    for name, seed in {"a": 1, "b": 1, "c": 2}.items():
        write_sample(course, NAME, tmp_path / name, 25, seed=seed)
    assert read_files(tmp_path / "a") == read_files(tmp_path / "b") != read_files(tmp_path / "c")


def test_solved_copies_are_distinct_in_their_code(course):
    notebooks = [json.loads(s.files[NOTEBOOK]) for s in made_up_class(course, NAME, 40, 0, True)]
    assert len({json.dumps(notebook["cells"]) for notebook in notebooks}) == 40


def test_a_solved_sample_earns_full_marks_and_leaves_the_real_course_alone(course, monkeypatch):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.CourseDirectory.db_url = 'sqlite:///{course.root}/real.db'\n")
        config.write(f"c.CourseDirectory.submitted_directory = '{course.root}/real'\n")
    before = read_files(course.root)
    monkeypatch.chdir(course.root)
    assert main(["sample", NAME, "--students", "2", "--solved"]) == 0
    monkeypatch.chdir("sample-class")
    assert main(["grade", NAME, "download.zip", "--jobs", "1"]) == 0
    assert main(["export", NAME, "--into", "sheet.csv", "--output", "out.csv", "--auto-only"]) == 0

    after = read_files(course.root)
    assert after["sample-class/out.csv"].count(b"Made-up class,10\r\n") == 2
    assert b"A made-up class" in after[f"sample-class/grades/{NAME}.html"]
    assert {k: v for k, v in after.items() if not k.startswith("sample-class/")} == before


def test_made_up_and_real_classes_never_mix(course, tmp_path):
    folder = course.root / "sample-class"
    write_sample(course, NAME, folder, 2)
    with pytest.raises(UserError, match="stay out of your real gradebook"):
        unpack(course, NAME, folder / "download.zip")
    with pytest.raises(UserError, match="not a made-up class"):
        unpack(Course(folder), NAME, write_files(tmp_path / "real", {"ana.ipynb": b""}))
    for taken in (folder, course.root):
        with pytest.raises(UserError, match="exists already"):
            write_sample(course, NAME, taken)
    with pytest.raises(UserError, match="stay out of submitted/"):
        write_sample(course, NAME, course.root / "submitted" / "new")


def test_a_students_file_cannot_pass_for_the_mark(download):
    assert list(download({"ana/MADE-UP.txt": b"", "bo/a.ipynb": b""}).hand_ins) == ["ana", "bo"]


@pytest.mark.parametrize("size", [0, -1, 5001])
def test_sizes_out_of_range(course, size):
    with pytest.raises(UserError, match="1 to 5000"):
        made_up_class(course, NAME, size)
