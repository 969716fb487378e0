"""The answer check on answers.txt. Run with -s to see the rates."""

from pathlib import Path

from gateway import WEDNESDAY
from program import batch


def test_each_answer_gets_the_finding_that_it_deserves():
    lines = Path(__file__).with_name("answers.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split(" | ", 2) for line in lines if line and not line.startswith("#")]
    replies = batch(
        (
            {"op": "check", "question": question, "text": answer.replace("⏎", "\n")}
            for _, question, answer in rows
        ),
        f"--now={WEDNESDAY}",
        "--tz=Asia/Shanghai",
    )

    missed, false_alarms = [], []
    for row, reply in zip(rows, replies, strict=True):
        if row[0] not in ([finding["code"] for finding in reply["findings"]] or ["ok"]):
            (false_alarms if row[0] == "ok" else missed).append((row, reply["findings"]))
    sound = sum(label == "ok" for label, *_ in rows)
    print(
        f"Missed {len(missed)} of {len(rows) - sound}; {len(false_alarms)} false alarms in {sound}."
    )
    assert len(rows) >= 200
    assert missed + false_alarms == []
