"""Compares what the program does with what its first release, 0.1.0, did.

A later release may add fields to an object. Every recorded field must still be there with an equal
value, and lists compare whole. A failure here is a broken promise: mend the program, not recorded/.

To add a case, put this folder in a checkout of 0.1.0, build that, and run

    RECORD_RELEASE=1 build/venv/bin/python -m pytest tests/release
"""

import gzip
import json
import math
import os
import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from gateway import WEDNESDAY, asking
from program import operation

RECORDED = Path(__file__).with_name("recorded")
RECORDING = "RECORD_RELEASE" in os.environ
# The release refused to date a season. These now have a result, which tests/language checks.
NO_LONGER_REFUSED = {"resolve 8", "next summer"}
# Nor does a zone header that cannot be read cost the user their request.
NO_LONGER_REFUSED |= {"bad zone", "bad zone, Anthropic"}
# The release took an unknown zone for UTC, and called a failed or unchecked request `ok`.
CORRECTED = {
    "/tool call/record/0/findings/0/expected/start": "2026-03-23",
    "/audit --conversation chat/1/0": '<id>  2026-03-25T02:00:00.000Z Asia/Shanghai  "scripted"  unchecked',
    "/refused upstream/record/0/verdict": "upstream_failed",
}


def differences(recorded, actual, path=""):
    if isinstance(recorded, dict) and isinstance(actual, dict):
        for key, value in recorded.items():
            if key in actual:
                yield from differences(value, actual[key], f"{path}/{key}")
            else:
                yield f"{path}/{key} is gone"
    elif path.endswith("/required") and isinstance(recorded, list):
        # Less may be demanded of a caller.
        yield from (f"{path} has gained {one}" for one in actual if one not in recorded)
    elif path.endswith("/record/0/windows") and not recorded:
        return  # The release took "What is due this week?" to ask about no window.
    elif isinstance(recorded, list) and isinstance(actual, list) and len(recorded) == len(actual):
        for index, pair in enumerate(zip(recorded, actual, strict=True)):
            yield from differences(*pair, f"{path}/{index}")
    elif path.endswith("/query/text") and recorded.split() == actual.split():
        return  # Spaces stand where the time was taken out.
    elif path == "/recall/prompt" and masked_text(actual) == recorded:
        return
    elif path in CORRECTED:
        yield from differences(CORRECTED[path], actual, f"{path} (corrected)")
    # The scripted model signs the prompt, and the guard's wording is free to improve.
    elif not is_equal(recorded, actual) and not path.endswith("/signature"):
        yield f"{path} was {recorded!r}, and is {actual!r}"


def is_equal(recorded, actual):
    if type(recorded) is float and type(actual) in (int, float):
        return math.isclose(recorded, actual, rel_tol=0, abs_tol=1e-6)
    return type(recorded) is type(actual) and recorded == actual


def save(name, data):
    packed = gzip.compress(data, mtime=0) if name.endswith(".gz") else data
    (RECORDED / name).write_bytes(packed)


def load(name):
    data = (RECORDED / name).read_bytes()
    return gzip.decompress(data) if name.endswith(".gz") else data


def assert_kept(name, cases, record=RECORDING):
    """`cases` holds results by label. The file has one on each line."""
    if record:
        lines = (
            json.dumps(case, ensure_ascii=False, separators=(",", ":")) for case in cases.items()
        )
        save(name, "".join(f"{line}\n" for line in lines).encode())
    recorded = dict(map(json.loads, load(name).splitlines()))
    kept = {label: case for label, case in recorded.items() if label not in NO_LONGER_REFUSED}
    broken = list(differences(kept, cases))
    assert not broken, "\n".join(broken)


@cache
def guards():
    """The guard as the program under test words it, so that its place can be compared."""
    found = set()
    with TemporaryDirectory() as folder:
        for locale in ("en", "zh"):
            context = {"locale": locale, "as_of": WEDNESDAY}
            prepared = operation("prepare", "--data-dir", folder, body=asking(), **context)
            found.add(prepared["body"]["messages"][0]["content"])
            found.add(operation("template", name="time_guard", **context)["system"].strip())
    assert all(len(guard) > 40 for guard in found)
    escaped = {json.dumps(guard, ensure_ascii=False)[1:-1] for guard in found}
    return sorted(found | escaped, key=len, reverse=True)


def shortened_note(note):
    first_line, rest = note.groups()
    first_line = re.sub(r"(?<=UTC)( \(|（).*", "", first_line)  # It says that the zone is unknown.
    return first_line + "<guard>" * rest.count("<guard>") + "</time_note>"


def masked_text(text):
    for guard in guards():
        text = text.replace(guard, "<guard>")
    # In a request's bytes, a note's first line ends with a JSON escape.
    text = re.sub(r"(<time_note>[^\n\\<]*)(.*?)</time_note>", shortened_note, text, flags=re.S)
    text = re.sub(r'^\{"written":.*\}\n', "", text)  # A passage for Dify begins with its dates.
    text = re.sub(r" \[said [-\d]+; [a-z ]+\]", "", text)  # A lasting fact says how it stands now.
    text = re.sub(r"^Dated \d+ by .*\n", "", text, flags=re.M)  # Ingest says where dates came from.
    text = re.sub(r"127\.0\.0\.1:\d+", "<address>", text)
    return re.sub(r"\b[0-9a-f]{24}\b", "<id>", text)


def type_of(value):
    return f"<{type(value).__name__}>"


def masked(value):
    """Without what varies from run to run, and without the wording that is free to improve."""
    if isinstance(value, str):
        return masked_text(value)
    if isinstance(value, list):
        return [masked(one) for one in value]
    if not isinstance(value, dict):
        return value

    kept = {key: masked(one) for key, one in value.items()}
    # A ledger row's number, and the id of a turn that awaits its answer.
    for key in value.keys() & {"earlier_turn", "pending_turn"}:
        kept[key] = type_of(value[key])
    if isinstance(value.get("error"), dict):
        kept["error"]["message"] = type_of(value["error"].get("message"))
        for finding in kept["error"].get("findings", []):
            finding["message"] = type_of(finding.get("message"))
    # The answer check's sentences, in a finding and in the tool check_dates.
    if {"expected", "message"} <= value.keys():
        kept["message"] = type_of(value["message"])
    if "problems" in value:
        kept["problems"] = list(map(type_of, value["problems"]))
    failed = value.get("is_error", value.get("isError"))
    if failed is not None:
        kept["content"] = tool_content(value["content"], failed)
    return kept


def tool_content(content, failed):
    """A tool's result is JSON in a string, and may gain fields like any other."""
    if isinstance(content, list):
        return [part | {"text": tool_content(part["text"], failed)} for part in content]
    return type_of(content) if failed else masked(json.loads(content))
