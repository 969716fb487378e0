"""Stops a call with a wrong time before it runs, in a LangChain agent."""

from collections.abc import Callable
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import ToolCallRequest, wrap_tool_call
from langchain_core.messages import ToolMessage, convert_to_openai_messages

import nowline


@wrap_tool_call
def right_time(request: ToolCallRequest, run: Callable[[ToolCallRequest], Any]) -> Any:
    messages = convert_to_openai_messages(request.state["messages"])
    call = request.tool_call
    checked = nowline.check(messages=messages, tool_calls=[call], time_zone="Asia/Shanghai")
    if checked.ok:
        return run(request)
    return ToolMessage(checked.findings[0].message, tool_call_id=call["id"], status="error")


def create_event(start: str) -> str:
    """Adds an event to the calendar."""
    print("Booked", start)
    return "done"


agent = create_agent("openai:gpt-4o-mini", [create_event], middleware=[right_time])
agent.invoke({"messages": [{"role": "user", "content": "Book lunch on March 27, 2099 at 1pm."}]})
