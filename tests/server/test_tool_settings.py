"""What an operator says of one tool."""

import pytest

from chats import OpenAiChat
from gateway import records
from replies import Say

REQUEST = "Book lunch with Sam on Friday at 1pm."
SATURDAY = {"start": "2026-03-28T13:00:00+08:00"}


@pytest.mark.parametrize("general", ["off", "flag"])
@pytest.mark.parametrize(("tool", "withheld"), [("book", ["book"]), ("draft", [])])
def test_block_may_apply_to_one_tool_alone(
    general, tool, withheld, streamed, serve, upstream, tmp_path
):
    path = tmp_path / "nowline.toml"
    path.write_text(f'check = "{general}"\n[tools.book]\ncheck = "block"\n')
    upstream.will(*(1 + len(withheld)) * [Say("", calls=[(tool, SATURDAY)])])
    chat = OpenAiChat(serve(f"--config={path}"), streamed=streamed)
    chat.say(REQUEST)

    (record,) = records()
    assert len(chat.call_ids) == 1 - len(withheld)
    assert record.get("withheld", []) == withheld
    assert bool(record["findings"]) == (general == "flag" or tool == "book")
