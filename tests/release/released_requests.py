"""Requests to every operation, in order, over one store. LAST_ID is what `prepare` last gave."""

import json

from gateway import MONDAY, SUNDAY, WEDNESDAY, asking
from policies import POLICIES

LAST_ID = "<last id>"
CONTEXT = {"as_of": WEDNESDAY, "time_zone": "Asia/Shanghai"}
NEW_YORK = {"time_zone": "America/New_York"}
EVERY_POLICY = {
    "week_start": "sunday",
    "prefer": "future",
    "strict": False,
    "region": "US",
    "nearest_days": 10,
    "fiscal_year_start": 4,
    "fiscal_year_named_by": "start",
    "recent_days": 5,
    "latest_days": 6,
    "current_days": 2,
    "upcoming_days": 7,
    "soon_days": 3,
}
FIRST_TURN = asking("What shipped this week?")
SECOND_TURN = asking(
    messages=[
        *FIRST_TURN["messages"],
        {"role": "assistant", "content": "It shipped on 2024-03-05."},
        {"role": "user", "content": "And tomorrow?"},
    ]
)
THOUGHT = {"type": "thinking", "thinking": "Hmm.", "signature": "s"}
SIGNED = {
    "thinking": {"type": "enabled", "budget_tokens": 1024},
    "messages": [
        {"role": "user", "content": "Unseen"},
        {"role": "assistant", "content": [THOUGHT, {"type": "text", "text": "Yes."}]},
        {"role": "user", "content": "Go on"},
    ],
}
MESSAGES = [
    {"role": "user", "content": "Dropped", "timestamp": 1774180800},
    {"role": "user", "content": "I moved yesterday", "created_at": SUNDAY},
    {"role": "assistant", "content": "Today is March 22. It ships tomorrow.", "at": SUNDAY},
    {"role": "user", "content": "今天是3月20日"},
]
SAVED_RUN = {
    "as_of": MONDAY,
    "time_zone": "Asia/Shanghai",
    "request": asking("Today is March 20, 2026. Go on."),
    "variables": {"current_time": "2026-03-20 09:00"},
    "steps": [{"name": "Save", "writes": {"summary": "Today is March 20, 2026."}}],
}
VECTORS = [
    {"id": name, "text": name, "vector": vector, "created_at": "2026-03-20"}
    for name, vector in (("east", [1, 0]), ("north", [0, 1]))
]
CANDIDATES = [
    {
        "id": "old",
        "similarity": 0.9,
        "created_at": "2024-01-05",
        "text": "Tea costs 3 euros a cup.",
    },
    {
        "id": "new",
        "similarity": 0.8,
        "created_at": "2026-03-17",
        "text": "Tea costs 4 euros a cup.",
    },
    {"id": "far", "similarity": 0.1, "created_at": "2026-03-24", "valid_until": "2026-12-31"},
    {"id": "late", "similarity": 0.2, "created_at": "2026-01-05", "valid_from": "2026-02-01"},
]
RANKING = {"preset": "news", "alpha": 0.5, "half_life_days": 30, "plain": True, "literal": True}
SHOP, CHAT = {"collection": "shop"}, {"conversation": "chat"}
TOOL_CALLS = [
    ("get_current_time", {"timezone": "Europe/Warsaw"}),
    ("get_current_time", {"timezone": "CST"}),
    ("convert_time", {"source_timezone": "UTC", "time": "9:30", "target_timezone": "Asia/Tokyo"}),
    ("resolve_time", {"expression": "next week"}),
    ("resolve_time", {"expression": "Friday", "timezone": "UTC"}),
    ("count_days", {"start": "today", "end": "2026-04-07", "region": "CN"}),
    ("check_dates", {"draft": "See you Friday, August 8, 2026.", "question": "When is it?"}),
    ("search_documents", {"query": "refunds", "collection": "shop"}),
]


def with_system(text):
    return {"system": text, "messages": [{"role": "user", "content": "Hello"}]}


TABLE = [
    ("now", {}),
    ("now", {"as_of": "2026-07-01T02:00:00.250Z", **NEW_YORK, "locale": "en-US"}),
    ("now", {"time_zone": "UTC+5:30"}),
    ("now", {"time_zone": "CST"}),
    ("now", {"as_of": "2026-03-25T10:00:00"}),
    ("now", {"locale": "!"}),
    ("now", {"timezone": "UTC"}),
    ("now", {"policy": {"week_start": "someday"}}),
    *(
        ("resolve", {"text": text})
        for text in (
            "本周",
            "tomorrow at 3pm",
            "tomorrow at 3",
            "since March 23",
            "before 2026",
            "Friday",
            "February 30",
            "next summer",
            "两个半小时",
            "every Friday",
        )
    ),
    ("resolve", {"text": "03/04/2026", "locale": "en-GB"}),
    ("resolve", {"text": "next Friday", "policy": {"strict": True}}),
    ("resolve", {"text": "去年同期"}),
    ("resolve", {"text": "上月同比"}),
    ("resolve", {"text": "FY2026", "policy": EVERY_POLICY}),
    ("resolve", {"text": 7}),
    ("scan", {"text": "🎉 上月销售额同比, then Friday, tomorrow at 3, for 3 days."}),
    ("scan", {"text": "This week; recently; soon; on Friday.", "policy": EVERY_POLICY}),
    ("scan", {"text": "Nothing here."}),
    ("anchor", {"text": "I moved yesterday, and paint on Friday."}),
    ("anchor", {"text": "下周一复盘"}),
    ("convert", {"text": "tomorrow at 9am", "to": "Asia/Tokyo", "from": "Europe/Paris"}),
    ("convert", {"text": "2026-11-01 01:30", "to": "UTC", **NEW_YORK}),
    ("convert", {"text": "2026-03-08 02:30", "to": "UTC", **NEW_YORK}),
    *(("convert", {"text": text, "to": "UTC"}) for text in ("tomorrow at 3", "3 days", "上月同比")),
    ("convert", {"text": "9am", "to": "Mars/Base"}),
    ("between", {"from": "today", "to": "the end of the quarter", "locale": "en-US"}),
    ("between", {"from": "today at 9am", "to": "2200-01-01 10:30"}),
    ("between", {"from": "today", "to": "Friday"}),
    ("between", {"from": "tomorrow at 3", "to": "上月同比"}),
    ("between", {"from": "3 days", "to": "February 30"}),
    ("stamp", {"arguments": {"user_query": "refunds"}}),
    ("stamp", {"arguments": {"as_of": "2020-01-01", "time_zone": "UTC"}}),
    ("stamp", {"arguments": [1]}),
    ("ingest", {**SHOP, "documents": POLICIES}),
    ("ingest", {"collection": "map", "documents": VECTORS, "preset": "news", "model": "tiny"}),
    ("ingest", {"collection": "map", "documents": VECTORS, "alpha": 0.6, "half_life_days": 3.5}),
    ("ingest", {**SHOP, "documents": [{"id": "undated", "text": "No date"}]}),
    ("search", {**SHOP, "text": "How do refunds work?"}),
    ("search", {**SHOP, "text": "refunds as of March 2024", "k": 1}),
    ("search", {**SHOP, "text": "What changed in refunds last week?"}),
    ("search", {**SHOP, "text": "shipping", "filter": {"region": "EU", "fee": {"<": 10}}}),
    ("search", {**SHOP, "text": "refunds last week", **RANKING}),
    ("search", {"collection": "map", "text": "", "vector": [0.1, 1], "k": 1}),
    ("search", {"collection": "missing", "text": "tea"}),
    ("collections", {}),
    ("documents", {**SHOP, "limit": 2, "after": "refund-2025"}),
    ("documents", {"collection": "map"}),
    ("documents", {"collection": "missing"}),
    ("rerank", {"candidates": CANDIDATES, "text": "What does tea cost?"}),
    ("rerank", {"candidates": CANDIDATES, "text": "tea last week", "k": 1, **RANKING}),
    ("rerank", {"candidates": CANDIDATES[:1], "text": "What changed last week?"}),
    ("rerank", {"candidates": [{"id": "a"}]}),
    ("filter", {}),
    ("filter", {"text": "What changed last week?", "unix_times": True, "placeholder": "$1"}),
    (
        "filter",
        {"text": "last week", "literal": True, "placeholder": "%s"}
        | {"created_at_field": "made", "valid_from_field": "since", "valid_until_field": "till"},
    ),
    ("filter", {"text": "What changed on 03/04/2025?"}),
    ("filter", {"placeholder": "!"}),
    ("route", {"text": "What changed last week?"}),
    ("route", {"text": "thanks", "mode": "rule", "model": "scripted"}),
    ("route", {"text": "who wrote hamlet", "mode": "calibrated"}),
    ("route", {"text": "tea", "mode": "other"}),
    (
        "remember",
        {**CHAT, "as_of": SUNDAY, "lifetimes": {"end_note": "lasting", "cart": "2 hours"}}
        | {
            "values": {
                "last_intent": "data_review",
                "last_key_conclusion": "Returns rose 12%.",
                "last_data_range": "past 7 days",
                "end_note": "It ends next Friday.",
                "cart": {"item_count": 2},
            }
        },
    ),
    ("remember", {**CHAT, "values": {"last_key_conclusion": "Sales fell on 2026-03-24."}}),
    ("remember", {**CHAT, "values": {"current_time": "10:00"}}),
    ("recall", CHAT),
    ("recall", {"conversation": "nobody"}),
    ("check", {"text": "Returns rose 12%.", **CHAT}),
    ("forget", {**CHAT, "keys": ["cart", "other"]}),
    ("forget", CHAT),
    ("intent", {"text": "复盘一下本周的销售额"}),
    ("intent", {"text": "Hello"}),
    ("history", {"messages": MESSAGES, "window": 3}),
    ("history", {"messages": MESSAGES[:1]}),
    ("history", {"messages": [7]}),
    ("prepare", {"body": {"input": "明天呢？"}, "protocol": "openai-responses", "locale": "zh-CN"}),
    ("prepare", {"body": with_system("Today is May 1, 2024."), "protocol": "anthropic"}),
    ("inspect", {"id": LAST_ID}),
    ("prepare", {"body": SIGNED, "protocol": "anthropic"}),
    ("prepare", {"body": asking("How do refunds work?"), **SHOP}),
    ("prepare", {"body": asking("上月销售额同比")}),
    ("replay", {"id": LAST_ID}),
    ("prepare", {"body": {"messages": []}}),
    ("prepare", {"body": asking(), "protocol": "other"}),
    ("prepare", {"body": FIRST_TURN, "protocol": "openai-chat", **CHAT, "as_of": MONDAY}),
    ("check", {"text": "It shipped on 2024-03-05.", "id": LAST_ID}),
    ("replay", {"id": LAST_ID}),
    ("audit", {"id": LAST_ID}),
    ("prepare", {"body": SECOND_TURN, **CHAT}),
    ("timeline", {"id": LAST_ID}),
    ("audit", {"verdict": "ok", "model": "scripted", **CHAT, "period": "today", "limit": 1}),
    ("audit", {"before": 2}),
    ("audit", {"verdict": "other"}),
    ("replay", {"id": "missing"}),
    ("timeline", {"id": "missing"}),
    # Requests are counted by the wall clock, and the first bucket of this period holds any date.
    ("traffic", {"period": "2000-01-01 to 9000-01-01", "time_zone": "UTC"}),
    ("traffic", {"period": "before 2026"}),
    ("check", {"text": "Friday, August 8, 2026. Today is May 1, 2024. Due February 30, 2026."}),
    ("check", {"text": "It shipped on 2026-03-24.", "question": "What shipped this week?"}),
    ("check", {"text": "Due 2026-04-01.", "range": {"start": "2026-03-23", "end": "2026-03-29"}}),
    ("check", {"text": "Due 2026-03-26.", "range": "this week"}),
    ("check", {"text": "Due.", "range": "Friday"}),
    (
        "lint",
        {"text": "You are an analyst.\nIt is {{ now() }}. Today is May 1, 2024. Use recent data."},
    ),
    ("lint", {"text": "It is {{ now() }}.", "role": "user", "gateway": True}),
    ("lint", {"text": "Hello", "role": "other"}),
    ("inspect", {"input": SAVED_RUN}),
    ("inspect", {"input": json.dumps(asking()), "gateway": True}),
    (
        "inspect",
        {
            "input": with_system("At 2026-03-25 09:59:58"),
            "next": with_system("At 2026-03-25 10:00:00"),
        },
    ),
    ("inspect", {"input": asking(), "next": asking(), "gateway": True}),
    ("inspect", {"input": "hello"}),
    ("template", {}),
    ("template", {"name": "data_review", "preset": "saas", "values": {"question": "This week?"}}),
    (
        "template",
        {"name": "product_recommend", "preset": "purchasing", "gateway": True, "locale": "zh"},
    ),
    ("template", {"name": "missing"}),
    ("tools", {}),
    ("tools", {"format": "other"}),
    *(("call_tool", {"name": name, "arguments": arguments}) for name, arguments in TOOL_CALLS),
    ("call_tool", {"name": "resolve_time", "arguments": '{"expression": "今天"}'}),
    ("call_tool", {"name": "get_current_time"}),
    ("call_tool", {"name": "missing"}),
    ("boundaries", {"year": 2028, **NEW_YORK}),
    ("boundaries", {"year": 0}),
    ("delete", {**SHOP, "ids": ["sale", "other"]}),
    ("delete", {"collection": "map", "all": True}),
    ("delete", SHOP),
]

# These would add nothing through the bindings, which cannot even spell some of them.
JSON_ONLY = [
    ("resolve", {}),
    ("resolve", {"text": "today", "locale": None}),
    ("other", {}),
    ("boundaries", {}),
    ("traffic", {"as_of": "2001-01-01T00:00:00Z"}),
    *(("tools", {"format": name}) for name in ("openai-responses", "anthropic", "mcp")),
]


def labelled(table):
    """Each request by its operation and its place among that operation's. Add new ones last."""
    names = [op for op, _ in table]
    return {
        f"{op} {names[:place].count(op) + 1}": (op, CONTEXT | fields)
        for place, (op, fields) in enumerate(table)
    }


def replayed(table, run_all):
    """`run_all` takes as many requests at once as can go before an id is needed."""
    requests, results, waiting = labelled(table), [], []
    for op, fields in requests.values():
        if fields.get("id") == LAST_ID:
            results += run_all(waiting)
            waiting = []
            fields["id"] = [result["id"] for result in results if "note" in result][-1]
        waiting.append((op, fields))
    return dict(zip(requests, [*results, *run_all(waiting)], strict=True))
