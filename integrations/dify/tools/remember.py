from dify_plugin import Tool

from tools.operation import Messages, Parameters, conversation_of, given, outputs, parsed, run


class Remember(Tool):
    def _invoke(self, parameters: Parameters) -> Messages:
        fields = parsed(parameters, "values", "lifetimes")
        values = fields.get("values", {})
        # Anything else is the server's to refuse.
        if isinstance(values, dict):
            usual = given(parameters, "last_intent", "last_key_conclusion", "last_data_range")
            fields["values"] = values | usual
        conversation = conversation_of(self, parameters)
        result = run(self, "remember", parameters, conversation=conversation, **fields)
        yield from outputs(self, result, ", ".join(result["values"]), values=result["values"])
