"""Written by scripts/binding_types.py from the operation list."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from . import results
from ._caller import Caller, Context


class Operations(Caller):
    def now(self, **context: Unpack[Context]) -> results.NowResult:
        """Show the time context."""
        return self._run("now", results.NowResult, {}, context)

    def resolve(self, text: str, **context: Unpack[Context]) -> results.ResolveResult:
        """Turn one expression into dates."""
        return self._run("resolve", results.ResolveResult, {"text": text}, context)

    def scan(self, text: str, **context: Unpack[Context]) -> results.ScanResult:
        """Find the time expressions in a text."""
        return self._run("scan", results.ScanResult, {"text": text}, context)

    def read(self, messages: Sequence[Any], **context: Unpack[Context]) -> results.ReadResult:
        """Read the times of a conversation as they were meant."""
        return self._run("read", results.ReadResult, {"messages": messages}, context)

    def anchor(self, text: str, **context: Unpack[Context]) -> results.AnchorResult:
        """Write dates beside relative words, before a text is stored."""
        return self._run("anchor", results.AnchorResult, {"text": text}, context)

    def convert(
        self, text: str, to: str, *, from_: str | None = None, **context: Unpack[Context]
    ) -> results.ConvertResult:
        """Move a time to another zone."""
        return self._run(
            "convert", results.ConvertResult, {"text": text, "to": to, "from": from_}, context
        )

    def between(self, from_: str, to: str, **context: Unpack[Context]) -> results.BetweenResult:
        """Count the days, business days and time between two expressions."""
        return self._run("between", results.BetweenResult, {"from": from_, "to": to}, context)

    def stamp(
        self, arguments: Mapping[str, Any], **context: Unpack[Context]
    ) -> results.StampResult:
        """Add the as-of and zone to a tool's arguments."""
        return self._run("stamp", results.StampResult, {"arguments": arguments}, context)

    def prepare(
        self,
        body: Mapping[str, Any],
        *,
        protocol: str | None = None,
        conversation: str | None = None,
        collection: str | None = None,
        **context: Unpack[Context],
    ) -> results.PrepareResult:
        """Add the guard and the notes to a request for a model."""
        return self._run(
            "prepare",
            results.PrepareResult,
            {
                "body": body,
                "protocol": protocol,
                "conversation": conversation,
                "collection": collection,
            },
            context,
        )

    def check(
        self,
        text: str | None = None,
        *,
        question: str | None = None,
        range: str | Mapping[str, Any] | None = None,
        id: str | None = None,
        conversation: str | None = None,
        messages: Sequence[Any] | None = None,
        tools: Sequence[Any] | None = None,
        tool_calls: Sequence[Any] | None = None,
        **context: Unpack[Context],
    ) -> results.CheckResult:
        """Check the times in a model's answer or tool calls."""
        return self._run(
            "check",
            results.CheckResult,
            {
                "text": text,
                "question": question,
                "range": range,
                "id": id,
                "conversation": conversation,
                "messages": messages,
                "tools": tools,
                "tool_calls": tool_calls,
            },
            context,
        )

    def audit(
        self,
        *,
        id: str | None = None,
        verdict: str | None = None,
        state: str | None = None,
        model: str | None = None,
        conversation: str | None = None,
        period: str | None = None,
        profile: str | None = None,
        search: str | None = None,
        tool: str | None = None,
        code: str | None = None,
        limit: int | None = None,
        before: int | None = None,
        language: str | None = None,
        **context: Unpack[Context],
    ) -> results.AuditResult:
        """List audit records, newest first."""
        return self._run(
            "audit",
            results.AuditResult,
            {
                "id": id,
                "verdict": verdict,
                "state": state,
                "model": model,
                "conversation": conversation,
                "period": period,
                "profile": profile,
                "search": search,
                "tool": tool,
                "code": code,
                "limit": limit,
                "before": before,
                "language": language,
            },
            context,
        )

    def replay(self, id: str, **context: Unpack[Context]) -> results.ReplayResult:
        """Resolve an audit record again under its own as-of."""
        return self._run("replay", results.ReplayResult, {"id": id}, context)

    def remember(
        self,
        conversation: str,
        values: Mapping[str, Any],
        *,
        lifetimes: Mapping[str, Any] | None = None,
        user: str | None = None,
        **context: Unpack[Context],
    ) -> results.RememberResult:
        """Store a conversation's variables."""
        return self._run(
            "remember",
            results.RememberResult,
            {"conversation": conversation, "values": values, "lifetimes": lifetimes, "user": user},
            context,
        )

    def recall(self, conversation: str, **context: Unpack[Context]) -> results.RecallResult:
        """Give a conversation's variables, and a prompt block that quotes them."""
        return self._run("recall", results.RecallResult, {"conversation": conversation}, context)

    def forget(
        self, conversation: str, *, keys: Sequence[Any] | None = None, **context: Unpack[Context]
    ) -> results.ForgetResult:
        """Erase a conversation's variables."""
        return self._run(
            "forget", results.ForgetResult, {"conversation": conversation, "keys": keys}, context
        )

    def age(self, facts: Sequence[Any], **context: Unpack[Context]) -> results.AgeResult:
        """Say whether remembered facts are past, ongoing, upcoming or timeless now."""
        return self._run("age", results.AgeResult, {"facts": facts}, context)

    def intent(self, text: str, **context: Unpack[Context]) -> results.IntentResult:
        """Sort a question into data_review, product_recommend, relative_time or none."""
        return self._run("intent", results.IntentResult, {"text": text}, context)

    def history(
        self, messages: Sequence[Any], *, window: int | None = None, **context: Unpack[Context]
    ) -> results.HistoryResult:
        """Make stored messages safe to replay today."""
        return self._run(
            "history", results.HistoryResult, {"messages": messages, "window": window}, context
        )

    def lint(
        self,
        text: str,
        *,
        role: str | None = None,
        gateway: bool | None = None,
        **context: Unpack[Context],
    ) -> results.LintResult:
        """Find the time faults of a prompt."""
        return self._run(
            "lint", results.LintResult, {"text": text, "role": role, "gateway": gateway}, context
        )

    def inspect(
        self,
        *,
        input: str | Mapping[str, Any] | None = None,
        next: str | Mapping[str, Any] | None = None,
        id: str | None = None,
        gateway: bool | None = None,
        **context: Unpack[Context],
    ) -> results.InspectResult:
        """Show where a wrong today came from."""
        return self._run(
            "inspect",
            results.InspectResult,
            {"input": input, "next": next, "id": id, "gateway": gateway},
            context,
        )

    def template(
        self,
        *,
        name: str | None = None,
        preset: str | None = None,
        values: Mapping[str, Any] | None = None,
        gateway: bool | None = None,
        **context: Unpack[Context],
    ) -> results.TemplateResult:
        """List the prompt templates, or render one."""
        return self._run(
            "template",
            results.TemplateResult,
            {"name": name, "preset": preset, "values": values, "gateway": gateway},
            context,
        )

    def ingest(
        self,
        collection: str,
        documents: Sequence[Any],
        *,
        preset: str | None = None,
        alpha: float | None = None,
        half_life_days: float | None = None,
        model: str | None = None,
        id_field: str | None = None,
        text_field: str | None = None,
        title_field: str | None = None,
        url_field: str | None = None,
        created_at_field: str | None = None,
        valid_from_field: str | None = None,
        valid_until_field: str | None = None,
        key_field: str | None = None,
        dry_run: bool | None = None,
        **context: Unpack[Context],
    ) -> results.IngestResult:
        """Store dated documents in a collection."""
        return self._run(
            "ingest",
            results.IngestResult,
            {
                "collection": collection,
                "documents": documents,
                "preset": preset,
                "alpha": alpha,
                "half_life_days": half_life_days,
                "model": model,
                "id_field": id_field,
                "text_field": text_field,
                "title_field": title_field,
                "url_field": url_field,
                "created_at_field": created_at_field,
                "valid_from_field": valid_from_field,
                "valid_until_field": valid_until_field,
                "key_field": key_field,
                "dry_run": dry_run,
            },
            context,
        )

    def search(
        self,
        collection: str,
        text: str,
        *,
        k: int | None = None,
        vector: Sequence[Any] | None = None,
        filter: Mapping[str, Any] | None = None,
        preset: str | None = None,
        alpha: float | None = None,
        half_life_days: float | None = None,
        plain: bool | None = None,
        literal: bool | None = None,
        messages: Sequence[Any] | None = None,
        **context: Unpack[Context],
    ) -> results.SearchResult:
        """Find what is true now, or what was true then."""
        return self._run(
            "search",
            results.SearchResult,
            {
                "collection": collection,
                "text": text,
                "k": k,
                "vector": vector,
                "filter": filter,
                "preset": preset,
                "alpha": alpha,
                "half_life_days": half_life_days,
                "plain": plain,
                "literal": literal,
                "messages": messages,
            },
            context,
        )

    def collections(self, **context: Unpack[Context]) -> results.CollectionsResult:
        """List the collections."""
        return self._run("collections", results.CollectionsResult, {}, context)

    def documents(
        self,
        collection: str,
        *,
        limit: int | None = None,
        after: str | None = None,
        **context: Unpack[Context],
    ) -> results.DocumentsResult:
        """List a collection's documents, each with its first chunk."""
        return self._run(
            "documents",
            results.DocumentsResult,
            {"collection": collection, "limit": limit, "after": after},
            context,
        )

    def delete(
        self,
        collection: str,
        *,
        ids: Sequence[Any] | None = None,
        all: bool | None = None,
        **context: Unpack[Context],
    ) -> results.DeleteResult:
        """Delete documents, or a whole collection."""
        return self._run(
            "delete",
            results.DeleteResult,
            {"collection": collection, "ids": ids, "all": all},
            context,
        )

    def rerank(
        self,
        candidates: Sequence[Any],
        *,
        text: str | None = None,
        k: int | None = None,
        preset: str | None = None,
        alpha: float | None = None,
        half_life_days: float | None = None,
        plain: bool | None = None,
        literal: bool | None = None,
        **context: Unpack[Context],
    ) -> results.RerankResult:
        """Apply validity, decay and supersession to another store's hits."""
        return self._run(
            "rerank",
            results.RerankResult,
            {
                "candidates": candidates,
                "text": text,
                "k": k,
                "preset": preset,
                "alpha": alpha,
                "half_life_days": half_life_days,
                "plain": plain,
                "literal": literal,
            },
            context,
        )

    def filter(
        self,
        *,
        text: str | None = None,
        unix_times: bool | None = None,
        placeholder: str | None = None,
        created_at_field: str | None = None,
        valid_from_field: str | None = None,
        valid_until_field: str | None = None,
        literal: bool | None = None,
        **context: Unpack[Context],
    ) -> results.FilterResult:
        """Give the validity and window condition for Qdrant and SQL."""
        return self._run(
            "filter",
            results.FilterResult,
            {
                "text": text,
                "unix_times": unix_times,
                "placeholder": placeholder,
                "created_at_field": created_at_field,
                "valid_from_field": valid_from_field,
                "valid_until_field": valid_until_field,
                "literal": literal,
            },
            context,
        )

    def route(
        self,
        text: str,
        *,
        mode: str | None = None,
        model: str | None = None,
        **context: Unpack[Context],
    ) -> results.RouteResult:
        """Say whether a question needs retrieval."""
        return self._run(
            "route", results.RouteResult, {"text": text, "mode": mode, "model": model}, context
        )

    def tools(
        self, *, format: str | None = None, **context: Unpack[Context]
    ) -> results.ToolsResult:
        """Give the time tools as function definitions."""
        return self._run("tools", results.ToolsResult, {"format": format}, context)

    def call_tool(
        self,
        name: str,
        *,
        arguments: str | Mapping[str, Any] | None = None,
        **context: Unpack[Context],
    ) -> results.CallToolResult:
        """Run a model's call of one of those tools."""
        return self._run(
            "call_tool", results.CallToolResult, {"name": name, "arguments": arguments}, context
        )

    def boundaries(
        self, *, year: int | None = None, **context: Unpack[Context]
    ) -> results.BoundariesResult:
        """List the instants of a year that are worth testing."""
        return self._run("boundaries", results.BoundariesResult, {"year": year}, context)

    def traffic(
        self,
        *,
        verdict: str | None = None,
        state: str | None = None,
        model: str | None = None,
        conversation: str | None = None,
        period: str | None = None,
        profile: str | None = None,
        search: str | None = None,
        tool: str | None = None,
        code: str | None = None,
        all: bool | None = None,
        **context: Unpack[Context],
    ) -> results.TrafficResult:
        """Count requests, findings and cached tokens over time."""
        return self._run(
            "traffic",
            results.TrafficResult,
            {
                "verdict": verdict,
                "state": state,
                "model": model,
                "conversation": conversation,
                "period": period,
                "profile": profile,
                "search": search,
                "tool": tool,
                "code": code,
                "all": all,
            },
            context,
        )

    def timeline(self, id: str, **context: Unpack[Context]) -> results.TimelineResult:
        """Show the turns that led to an audit record, with their notes."""
        return self._run("timeline", results.TimelineResult, {"id": id}, context)

    def conversations(
        self,
        *,
        verdict: str | None = None,
        state: str | None = None,
        model: str | None = None,
        conversation: str | None = None,
        period: str | None = None,
        profile: str | None = None,
        search: str | None = None,
        tool: str | None = None,
        code: str | None = None,
        limit: int | None = None,
        **context: Unpack[Context],
    ) -> results.ConversationsResult:
        """List the conversations in the audit, newest first."""
        return self._run(
            "conversations",
            results.ConversationsResult,
            {
                "verdict": verdict,
                "state": state,
                "model": model,
                "conversation": conversation,
                "period": period,
                "profile": profile,
                "search": search,
                "tool": tool,
                "code": code,
                "limit": limit,
            },
            context,
        )

    def stops(
        self,
        *,
        verdict: str | None = None,
        state: str | None = None,
        model: str | None = None,
        conversation: str | None = None,
        period: str | None = None,
        profile: str | None = None,
        search: str | None = None,
        tool: str | None = None,
        code: str | None = None,
        **context: Unpack[Context],
    ) -> results.StopsResult:
        """Count the replies that retry or block would stop, by tool and code."""
        return self._run(
            "stops",
            results.StopsResult,
            {
                "verdict": verdict,
                "state": state,
                "model": model,
                "conversation": conversation,
                "period": period,
                "profile": profile,
                "search": search,
                "tool": tool,
                "code": code,
            },
            context,
        )

    def scenario(self, id: str, **context: Unpack[Context]) -> results.ScenarioResult:
        """Write an audit record as a scenario for the probe."""
        return self._run("scenario", results.ScenarioResult, {"id": id}, context)

    def version(self, **context: Unpack[Context]) -> results.VersionResult:
        """Print the versions of nowline and of its zone database."""
        return self._run("version", results.VersionResult, {}, context)

    def export_user(self, user: str, **context: Unpack[Context]) -> results.ExportUserResult:
        """Give all that is stored about one end user."""
        return self._run("export_user", results.ExportUserResult, {"user": user}, context)

    def erase_user(self, user: str, **context: Unpack[Context]) -> results.EraseUserResult:
        """Erase all that is stored about one end user."""
        return self._run("erase_user", results.EraseUserResult, {"user": user}, context)
