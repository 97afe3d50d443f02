"""Whose each file is, on each platform."""

import glob
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tenarms.errors import UserError
from tenarms.grading.downloads import is_temporary_id, unpack
from tenarms.grading.downloads.ids import assign_ids
from tenarms.grading.sheets.filling import Grade, Options, fill_sheet
from tests.platforms.helpers import NAME, NOTEBOOK, read_files, write_files, zip_bytes

FIRST, SECOND = "attempt_2026-03-01-09-00-00", "attempt_2026-03-02-08-00-00"


def work(course):
    return {s: read_files(course.submitted(s, NAME)) for s in course.submitters(NAME)}


@pytest.mark.parametrize(
    ("path", "platform", "student", "name", "file"),
    [
        ("garcíamaría_71_900_08-ucb.ipynb", "Canvas", "71", "garcíamaría", "08-ucb.ipynb"),
        ("de_la_cruz_71_900_my_10_20_a.ipynb", "Canvas", "71", "de_la_cruz", "my_10_20_a.ipynb"),
        ("样本_71_900_10_compare.ipynb", "Canvas", "71", "样本", "10_compare.ipynb"),
        ("_71_900_a.ipynb", "Canvas", "71", "", "a.ipynb"),
        ("anon_X7b2K_900_a.ipynb", "Canvas", "anon_X7b2K", "", "a.ipynb"),
        ("anon_12345_900_10_a.ipynb", "Canvas", "anon_12345", "", "10_a.ipynb"),
        ("sample_71_link.html", "Canvas", "71", "sample", "link.html"),
        ("outer/inner/sample_71_900_a.ipynb", "Canvas", "71", "sample", "a.ipynb"),
        ("lee_ana71_question_55_900_a.ipynb", "Canvas quiz", "71", "lee_ana", "a.ipynb"),
        ("_71_question_55_900_1_2_a.ipynb", "Canvas quiz", "71", "_", "1_2_a.ipynb"),
        ("lee_71_900_hw3_question_1_2_a.ipynb", "Canvas", "71", "lee", "hw3_question_1_2_a.ipynb"),
        ("A, Jr._5_assignsubmission_file/a.ipynb", "Moodle", "participant-5", "A, Jr.", "a.ipynb"),
        ("Зоя_5_assignsubmission_file_/x/a.ipynb", "Moodle", "participant-5", "Зоя", "a.ipynb"),
        ("A_5_assignsubmission_file_1_2_a.ipynb", "Moodle", "participant-5", "A", "1_2_a.ipynb"),
        ("w\\A_5_assignsubmission_file\\a.ipynb", "Moodle", "participant-5", "A", "a.ipynb"),
        (f"Week 3_ana.b_{FIRST}_a_1_2_b.ipynb", "Blackboard", "ana.b", "", "a_1_2_b.ipynb"),
        (f"Week 3_ana_b_{FIRST}_a.ipynb", "Blackboard", "ana_b", "", "a.ipynb"),
        (f"Problem_set_3_ana_b_{FIRST}_a.ipynb", "Blackboard", "ana_b", "", "a.ipynb"),
        (f"{NAME}_ana_b_{FIRST}_a.ipynb", "Blackboard", "ana_b", "", "a.ipynb"),
        ("W_0042_poging_2026-03-01-09-00-00_a.ipynb", "Blackboard", "0042", "", "a.ipynb"),
        ("ana.b.ipynb", "plain", "ana.b", "", "ana.b.ipynb"),
        (f"ana_{NAME} (1).ipynb", "plain", "ana", "", f"ana_{NAME} (1).ipynb"),
        (f"{NAME} - Ana B.ipynb", "plain", "Ana B", "", f"{NAME} - Ana B.ipynb"),
        ("class/ana.pdf", "plain", "ana", "", "ana.pdf"),
        (f"ana/{NOTEBOOK}", "plain", "ana", "", NOTEBOOK),
        (f"class/ana/{NAME}/{NOTEBOOK}", "plain", "ana", "", NOTEBOOK),
    ],
)
def test_names(course, download, path, platform, student, name, file):
    unpacked = download({path: b"x"})
    assert (unpacked.platform, unpacked.hand_ins[student].name) == (platform, name)
    assert work(course) == {student: {file: b"x"}}


def test_canvas_takes_the_resubmission_and_keeps_namesakes_apart(course, download):
    unpacked = download(
        {
            "lee_1_99_a.ipynb": b"first",
            "lee_LATE_1_100_a-1.ipynb": b"second",
            "lee_2_50_a.ipynb": b"namesake",
            "lee_2_51_notes.pdf": b"notes",
            "LATE_anon_ab_7_a.ipynb": b"anonymous",
            "stray.ipynb": b"?",
            "__MACOSX/._lee_3_99_a.ipynb": b"",
        }
    )
    assert work(course) == {
        "1": {"a-1.ipynb": b"second"},
        "2": {"a.ipynb": b"namesake", "notes.pdf": b"notes"},
        "anon_ab": {"a.ipynb": b"anonymous"},
    }
    assert [s for s, hand_in in unpacked.hand_ins.items() if hand_in.late] == ["1", "anon_ab"]
    assert {each.file: each.reason for each in unpacked.unused} == {
        "lee_1_99_a.ipynb": "the student handed in later work",
        "stray.ipynb": "its name does not say whose it is",
        "__MACOSX/._lee_3_99_a.ipynb": "left by an operating system or a tool",
    }


def test_blackboard_takes_the_last_attempt_with_files_and_names_from_receipts(course, download):
    unpacked = download(
        {
            f"Lab_3_s_1_{FIRST}_a.ipynb": b"first",
            f"Lab_3_s_1_{SECOND}_b.ipynb": b"second",
            f"Lab_3_s_1_{SECOND}.txt": "Name: Zoë (Z) Sample (s_1)\r\nAssignment: Lab_3".encode(),
            f"Lab_3_s_2_{FIRST}_a.ipynb": b"only",
            f"Lab_3_s_2_{SECOND}.txt": b"a comment",
            f"Lab_3_s_3_{FIRST}.txt": b"no files",
        }
    )
    assert work(course) == {
        "s_1": {"b.ipynb": b"second"},
        "s_2": {"a.ipynb": b"only"},
        "s_3": {"receipt.txt": b"no files"},
    }
    assert unpacked.hand_ins["s_1"].name == "Zoë (Z) Sample"
    assert [each.reason for each in unpacked.unused].count("a receipt") == 2


@pytest.mark.parametrize(
    ("title", "usernames"),
    [("Week 3", ["stu_1", "stu_2"]), ("Bandit_homework", ["ana", "bo"]), ("W", ["24_a", "24_b"])],
)
def test_blackboard_without_receipts_finds_its_rows_and_keeps_its_ids(download, title, usernames):
    files = {f"{title}_{each}_{FIRST}_a.ipynb": b"x" for each in usernames}
    hand_ins = download(files).hand_ins
    assert title != "Week 3" or list(hand_ins) == usernames
    grades = [Grade(each, score) for score, each in enumerate(hand_ins.values())]
    sheet = "Username,Grade\n{},{}\n{},{}\n".format
    filled = fill_sheet(sheet(usernames[0], "", usernames[1], ""), NAME, grades, 1, Options())
    assert filled.text == sheet(usernames[0], 0, usernames[1], 1)

    files[f"{title}_{usernames[0]}_{FIRST}.txt"] = f"Name: A ({usernames[0]})".encode()
    again = download(files, day=2).hand_ins
    assert {student: each.key for student, each in again.items()} == dict(
        zip(hand_ins, usernames, strict=True)
    )


def test_a_canvas_quiz_is_matched_by_user_id_alone(download):
    (hand_in,) = download({"lee_ana71_question_55_900_a.ipynb": b"x"}).hand_ins.values()
    sheet = f"Student,ID,SIS User ID,{NAME} (7)\nBo,72,71,\nAna,71,5,"
    assert fill_sheet(sheet, NAME, [Grade(hand_in, 1)], 1, Options()).text == f"{sheet}1"


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        (["ana_2026_10_hw.ipynb", "bo_2026_10_hw.ipynb"], ["ana_2026_10_hw", "bo_2026_10_hw"]),
        (["ana/a.ipynb", "ana/run_1_2_plot.png", "bo/a.ipynb"], ["ana", "bo"]),
        (["w/ana.ipynb", "w/bo.zip", "w/README.txt", "sheet.csv", "w/index.html"], ["ana", "bo"]),
        (["ana.ipynb", ".ipynb_checkpoints/ana-checkpoint.ipynb", NOTEBOOK], ["ana"]),
        (
            ["ana.ipynb", "ana (1).ipynb", "ana-Copy1.ipynb", "ana.txt", "bo.ipynb.txt"],
            ["ana", "bo"],
        ),
    ],
)
def test_plain_files_make_no_phantom_students(course, download, paths, students):
    unpacked = download(dict.fromkeys(paths, b"x"))
    assert (unpacked.platform, course.submitters(NAME)) == ("plain", students)
    assert sum(map(len, work(course).values())) + len(unpacked.unused) == len(paths)


def test_a_folder_gives_what_its_zip_gives(course, tmp_path):
    files = {"A_5_assignsubmission_file/a.ipynb": b"a", "A_6_assignsubmission_file/a.ipynb": b"b"}
    expected = {"participant-5": {"a.ipynb": b"a"}, "participant-6": {"a.ipynb": b"b"}}
    for name, content in {"unzipped": files, "zipped": {"all.zip": zip_bytes(files)}}.items():
        folder = write_files(tmp_path / name, content)
        assert unpack(course, NAME, folder).platform == "Moodle"
        assert (work(course), read_files(folder)) == (expected, content)


@pytest.mark.parametrize("stored", [unicodedata.normalize("NFD", "José").encode(), b"Jos\x82"])
def test_names_as_macos_and_windows_zip_them(course, download, stored):
    placeholder = "@" * len(stored)
    download(zip_bytes({f"{placeholder}.ipynb": b"x"}).replace(placeholder.encode(), stored))
    assert course.submitters(NAME) == ["José"]


def test_files_of_one_name_are_all_kept(course, download):
    download({"a/x/n.ipynb": b"1", "a/y/N.ipynb": b"2", "a/timestamp.txt": b"3", "b.ipynb": b""})
    files = work(course)["a"]
    assert sorted(files.values()) == [b"1", b"2", b"3"]
    assert len({name.casefold() for name in files} - {"timestamp.txt"}) == 3


def test_ids_that_differ_in_case_stay_apart_in_later_downloads(course, download):
    first = download({"Ana.ipynb": b"1", "ana.ipynb": b"2"}).hand_ins
    ids = {hand_in.key: student for student, hand_in in first.items()}
    download({"ana.ipynb": b"3"}, day=2)
    assert work(course) == {ids["Ana"]: {"Ana.ipynb": b"1"}, ids["ana"]: {"ana.ipynb": b"3"}}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sets(st.text("aA*?[]. _/\\:ßsé", min_size=1, max_size=3)), max_size=3))
def test_ids_are_distinct_safe_and_lasting(downloads):
    given_out = {}
    for keys in downloads:
        ids = assign_ids(keys | {"CON", "x" * 300}, given_out, given_out.values())
        assert all(given_out.get(key, student) == student for key, student in ids.items())
        given_out |= ids
    assert len({student.casefold() for student in given_out.values()}) == len(given_out)
    for student in given_out.values():
        assert student == glob.escape(student).strip(". ") != "CON"
        assert len(student) < 60 and not set(student) & set("/\\:")


def test_only_ids_of_one_assignment_are_temporary():
    ids = ["participant-5", "anon_X7b2K", "71", "ana", "participant-observer"]
    assert list(filter(is_temporary_id, ids)) == ids[:2]


def test_lifting_anonymity_keeps_the_student_and_so_the_marks(course, download):
    download({"anon_ab_900_a.ipynb": b"x"})
    (hand_in,) = download({"lee_71_900_a.ipynb": b"x"}, day=2).hand_ins.values()
    assert (hand_in.student, hand_in.key, hand_in.name) == ("anon_ab", "71", "lee")


@pytest.mark.parametrize("files", [{}, {"README.txt": b""}, {NOTEBOOK: b""}])
def test_a_download_of_nobody_is_refused(download, files):
    with pytest.raises(UserError, match="holds no student's work"):
        download(files)
