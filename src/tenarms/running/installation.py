"""Where this copy of the package came from, as its installer recorded it."""

import json
import re
from importlib.metadata import distributions
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname


def install_command(extra: str) -> str:
    """Names the source that was used before: on PyPI, the bare name would be a stranger's."""
    origin = _origin()
    url = origin.get("url", "").replace(" ", "%20")  # pip records spaces that it cannot read
    if vcs := origin.get("vcs_info"):
        return f'pip install "tenarms[{extra}] @ {vcs["vcs"]}+{url}@{vcs["commit_id"]}"'
    if url.startswith("http"):
        return f'pip install "tenarms[{extra}] @ {url}"'
    path = Path(url2pathname(urlsplit(url).path))
    if not url or not path.exists():
        return f'pip install "PATH[{extra}]"    # PATH: the course\'s wheel, or a clone'
    editable = "-e " if origin.get("dir_info", {}).get("editable") else ""
    return f'pip install {editable}"{path}[{extra}]"'


def course_site() -> str | None:
    """The site's address, if the package is the wheel that a site serves."""
    found = re.fullmatch(r"(https?://.+)/wheels/[^/]+\.whl", _origin().get("url", ""))
    return found[1] if found else None


def _origin() -> dict[str, Any]:
    records = (each.read_text("direct_url.json") for each in distributions(name="tenarms"))
    return json.loads(next(filter(None, records), "{}"))
