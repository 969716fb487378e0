from dify_plugin import Tool

from tools.operation import Messages, Parameters, outputs, run


class Resolve(Tool):
    def _invoke(self, parameters: Parameters) -> Messages:
        result = run(self, "resolve", parameters, text=parameters.get("text") or "")
        days = result.get("range") or {}
        start, end = days.get("start") or "", days.get("end") or ""
        # A refusal is a result, so that a workflow can branch on it and ask the user.
        text = f"{start}..{end}" if days else result.get("reason", "")
        yield from outputs(self, result, text, status=result["status"], start=start, end=end)
