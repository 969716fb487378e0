from dify_plugin import Tool

from tools.operation import Messages, Parameters, outputs, run


class Intent(Tool):
    def _invoke(self, parameters: Parameters) -> Messages:
        result = run(self, "intent", parameters, text=parameters.get("text") or "")
        yield from outputs(self, result, result["intent"], intent=result["intent"])
