from dify_plugin import Tool

from tools.operation import Messages, Parameters, outputs, parsed, run


class History(Tool):
    def _invoke(self, parameters: Parameters) -> Messages:
        result = run(self, "history", parameters, **parsed(parameters, "messages", "window"))
        yield from outputs(self, result, result["text"], messages=result["messages"])
