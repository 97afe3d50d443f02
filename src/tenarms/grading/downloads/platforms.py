"""How each learning platform names the files in its download, and the feedback that it takes."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Platform:
    """A platform, described by a pattern that is searched for in each file's path.

    The pattern's groups: `key`, which tells students apart; `prefix`, all that the platform put
    before the student's own `file` name; and where the platform gives them, `name`, `late`, and
    `order`, whose digits grow from one upload to the next.
    """

    title: str
    pattern: re.Pattern[str]
    feedback_name: str
    # Whether a download holds a student's earlier attempts too, each under its own `order`.
    keeps_attempts: bool = False
    # What a second upload of one file name has added to it.
    upload_suffix: re.Pattern[str] | None = None
    # Put before a key that holds for one assignment only, to make a student id of it.
    id_prefix: str = ""


CANVAS = Platform(
    "Canvas",
    re.compile(
        r"""(?:^|/) (?P<prefix>
            (?: (?!LATE_|anon_) (?P<name>[^/]*?) _ )??  (?P<late>LATE_)?
            (?P<key> anon_[A-Za-z0-9]+ | [1-9][0-9]* ) _
            (?: (?P<order>[1-9][0-9]*) _ | (?=(?:text|link)\.html$) )
        ) (?P<file>[^/]+) $""",
        re.VERBOSE,
    ),
    feedback_name="{prefix}feedback.html",
    upload_suffix=re.compile(r"-[1-9][0-9]?(?=\.\w+$)"),
)
# A file-upload question. Nothing parts the name from the user id, and no feedback can be sent back.
CANVAS_QUIZ = Platform(
    "Canvas quiz",
    re.compile(
        r"""(?:^|/) (?P<prefix>
            (?P<name> (?: (?!_[0-9]+_[0-9]) [^/] )*? ) (?P<key>[1-9][0-9]*)
            _question_ [0-9]+ _ (?P<order>[1-9][0-9]*) _
        ) (?P<file>[^/]+) $""",
        re.VERBOSE,
    ),
    feedback_name="{student}.html",
)
MOODLE = Platform(
    "Moodle",
    re.compile(
        r"""(?:^|/) (?P<prefix> (?P<name>[^/]*?) _ (?P<key>[0-9]+) _assignsubmission_ )
        [a-z]+ (?:_?/|_) (?P<file>.+) $""",
        re.VERBOSE,
    ),
    feedback_name="{prefix}file_/feedback.html",
    id_prefix="participant-",
)
BLACKBOARD = Platform(
    "Blackboard",
    # `key` starts with the assignment's title, and the word "attempt" follows the site's language.
    re.compile(
        r"""(?:^|/) (?P<prefix>
            (?P<key>[^/]+?_[^/]+?) _[^\W\d_]+_ (?P<order> [0-9]{4} (?:-[0-9]{2}){5} )
        ) (?: _(?P<file>[^/]+) | \.txt ) $""",
        re.VERBOSE,
    ),
    feedback_name="{student}.html",
    keeps_attempts=True,
)
# Files or folders named after students: `plain.py` reads those names.
PLAIN = Platform("plain", re.compile(r"(?!)"), feedback_name="{student}.html")

# Of two that explain a download equally well, the earlier has the more telling names.
PLATFORMS = {each.title: each for each in (MOODLE, BLACKBOARD, CANVAS_QUIZ, CANVAS, PLAIN)}

# The file that marks a sample class, in its course folder and in its download.
SAMPLE_MARK = "MADE-UP.txt"
