"""Written by scripts/binding_types.py from the operation list."""

from ._nowline import Nowline

__all__ = [
    "age",
    "anchor",
    "audit",
    "between",
    "boundaries",
    "call_tool",
    "check",
    "collections",
    "conversations",
    "convert",
    "delete",
    "documents",
    "erase_user",
    "export_user",
    "filter",
    "forget",
    "history",
    "ingest",
    "inspect",
    "intent",
    "lint",
    "now",
    "prepare",
    "read",
    "recall",
    "remember",
    "replay",
    "rerank",
    "resolve",
    "route",
    "scan",
    "scenario",
    "search",
    "stamp",
    "stamped",
    "stops",
    "template",
    "timeline",
    "tools",
    "traffic",
    "version",
    "wrap",
]

_usual = Nowline()

now = _usual.now
resolve = _usual.resolve
scan = _usual.scan
read = _usual.read
anchor = _usual.anchor
convert = _usual.convert
between = _usual.between
stamp = _usual.stamp
prepare = _usual.prepare
check = _usual.check
audit = _usual.audit
replay = _usual.replay
remember = _usual.remember
recall = _usual.recall
forget = _usual.forget
age = _usual.age
intent = _usual.intent
history = _usual.history
lint = _usual.lint
inspect = _usual.inspect
template = _usual.template
ingest = _usual.ingest
search = _usual.search
collections = _usual.collections
documents = _usual.documents
delete = _usual.delete
rerank = _usual.rerank
filter = _usual.filter
route = _usual.route
tools = _usual.tools
call_tool = _usual.call_tool
boundaries = _usual.boundaries
traffic = _usual.traffic
timeline = _usual.timeline
conversations = _usual.conversations
stops = _usual.stops
scenario = _usual.scenario
version = _usual.version
export_user = _usual.export_user
erase_user = _usual.erase_user
stamped = _usual.stamped
wrap = _usual.wrap
