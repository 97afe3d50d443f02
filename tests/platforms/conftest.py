from functools import partial

import pytest

from tenarms.grading.collect import is_blank
from tenarms.grading.downloads import unpack
from tests.platforms.helpers import NAME, assignment, make_course, zip_bytes


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path / "course")


@pytest.fixture
def download(course, tmp_path):
    """Unpacks a zip of the given files, dated on the given day, or a zip given as bytes."""

    def run(files, day=1):
        path = tmp_path / "download.zip"
        path.write_bytes(files if isinstance(files, bytes) else zip_bytes(files, day))
        return unpack(course, NAME, path, partial(is_blank, release=assignment().release))

    return run
