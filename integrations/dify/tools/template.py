from dify_plugin import Tool

from tools.operation import Messages, Parameters, given, outputs, parsed, run


class Template(Tool):
    def _invoke(self, parameters: Parameters) -> Messages:
        result = run(
            self,
            "template",
            parameters,
            name=parameters.get("name") or "",
            values=given(parameters, "question", "data", "memory", "currency", "endpoint"),
            **given(parameters, "preset"),
            **parsed(parameters, "gateway"),
        )
        system, user = result["system"], result["user"]
        yield from outputs(self, result, result["text"], system=system, user=user)
