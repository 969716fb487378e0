from dify_plugin import Tool

from tools.operation import Messages, Parameters, given, outputs, run


class Check(Tool):
    def _invoke(self, parameters: Parameters) -> Messages:
        fields = given(parameters, "question", "conversation")
        result = run(self, "check", parameters, text=parameters.get("text") or "", **fields)
        findings = result["findings"]
        text = "\n".join(finding["message"] for finding in findings)
        yield from outputs(self, result, text, ok=result["ok"], findings=findings)
