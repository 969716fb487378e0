"""Stops a call with a wrong time before it runs, in the OpenAI Agents SDK."""

from typing import Any

from agents import (
    Agent,
    Runner,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrailData,
    function_tool,
    tool_input_guardrail,
)

import nowline

messages: list[Any] = [{"role": "user", "content": "Book lunch on March 27, 2099 at 1pm."}]


@tool_input_guardrail
def right_time(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
    call = {"name": data.context.tool_name, "arguments": data.context.tool_arguments}
    checked = nowline.check(messages=messages, tool_calls=[call], time_zone="Asia/Shanghai")
    if checked.ok:
        return ToolGuardrailFunctionOutput.allow()
    return ToolGuardrailFunctionOutput.reject_content(checked.findings[0].message)


@function_tool(tool_input_guardrails=[right_time])
def create_event(start: str) -> str:
    print("Booked", start)
    return "done"


Runner.run_sync(Agent(name="Calendar", tools=[create_event]), messages)
