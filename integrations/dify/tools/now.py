from dify_plugin import Tool

from tools.operation import Messages, Parameters, outputs, run


class Now(Tool):
    def _invoke(self, parameters: Parameters) -> Messages:
        result = run(self, "now", parameters)
        shown = ("local_date", "weekday", "local_time", "time_zone")
        context = {name: result[name] for name in (*shown, "as_of")}
        yield from outputs(self, result, " ".join(result[name] for name in shown), **context)
