from dify_plugin import Tool

from tools.operation import Messages, Parameters, conversation_of, outputs, run


class Recall(Tool):
    def _invoke(self, parameters: Parameters) -> Messages:
        result = run(self, "recall", parameters, conversation=conversation_of(self, parameters))
        values = result["values"]
        yield from outputs(
            self,
            result,
            result["prompt"],
            values=values,
            stale=any(one["stale"] for one in values.values()),
            last_intent=values.get("last_intent", {}).get("value", ""),
        )
