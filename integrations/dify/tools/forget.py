from dify_plugin import Tool

from tools.operation import Messages, Parameters, conversation_of, outputs, parsed, run


class Forget(Tool):
    def _invoke(self, parameters: Parameters) -> Messages:
        conversation = conversation_of(self, parameters)
        keys = parsed(parameters, "keys")
        result = run(self, "forget", parameters, conversation=conversation, **keys)
        forgotten = result["forgotten"]
        yield from outputs(self, result, ", ".join(forgotten), forgotten=forgotten)
