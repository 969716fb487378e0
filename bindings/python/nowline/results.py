"""Written by scripts/binding_types.py from the operation list."""

from datetime import date, datetime, tzinfo
from typing import Any, Literal

from ._record import Record


class Against(Record):
    source: str
    words: str | None
    record: str | None


class DateRange(Record):
    start: date | None
    end: date | None


class AgedFact(Record):
    text: str
    status: str
    range: DateRange | None
    said_at: datetime


class Boundary(Record):
    name: str
    at: datetime
    local_date: date
    weekday: str


class Bucket(Record):
    requests: int
    flagged: int
    input_tokens: int
    cached_tokens: int
    from_: datetime


class Check(Record):
    name: str
    title: str
    ok: bool | None


class Collection(Record):
    name: str
    documents: int
    chunks: int
    time_zone: tzinfo
    alpha: float
    half_life_days: float
    dimension: int
    model: str


Kind = Literal["date", "range", "instant", "duration", "recurrence"]
Grain = Literal[
    "second",
    "minute",
    "hour",
    "day",
    "week",
    "month",
    "quarter",
    "half",
    "year",
    "decade",
    "century",
]


class InstantRange(Record):
    from_: datetime | None
    until: datetime | None


class Comparison(Record):
    kind: Kind
    grain: Grain
    range: DateRange
    instants: InstantRange
    basis: str


class Conversation(Record):
    id: str
    named: bool
    profile: str | None
    last_request: str
    as_of: datetime
    time_zone: tzinfo
    model: str
    requests: int
    flagged: int


class CountsFrom(Record):
    origin: str
    date: date | None
    mention: int | None


class Difference(Record):
    path: str
    offset: int
    first: str
    second: str
    time_is_cause: bool


class Document(Record):
    id: str
    text: str
    created_at: datetime
    valid_from: datetime | None
    valid_until: datetime | None
    key: str | None
    metadata: dict[str, Any]
    title: str | None
    url: str | None
    path: str | None
    written_on: date
    valid_days: DateRange | None
    updated_at: datetime | None
    dated_by: dict[str, str] | None


class ExportedTurn(Record):
    as_of: datetime
    time_zone: str
    note: str
    follow_up: str | None


class ExportedVariable(Record):
    profile: str | None
    conversation: str
    key: str
    value: Any
    updated_at: datetime


Status = Literal["resolved", "ambiguous", "unsupported", "invalid"]


class Reading(Record):
    kind: Kind
    grain: Grain
    range: DateRange
    instants: InstantRange


class Fact(Record):
    status: Status
    text: str
    kind: Kind | None
    grain: Grain | None
    range: DateRange | None
    instants: InstantRange | None
    candidates: list[Reading] | None
    possible_times: list[datetime] | None
    duration: dict[str, float] | None
    comparisons: list[Comparison] | None
    rrule: str | None
    cron: str | None
    rule_zone: str | None
    next: list[str] | None
    reason: str | None
    policies: list[str]
    span: list[int]
    message: int
    frame: str
    role: str
    counts_from: CountsFrom | None
    direction: str | None
    accepted: bool | None
    no_line: str | None


class Finding(Record):
    code: str
    text: str
    message: str
    found: DateRange | None
    expected: DateRange | None
    tool: str | None
    path: str | None
    right: str | None
    because: str | None
    span: list[int]
    against: Against | None
    depends_on_zone: bool | None


class Hit(Record):
    id: str
    text: str
    created_at: datetime
    valid_from: datetime | None
    valid_until: datetime | None
    key: str | None
    metadata: dict[str, Any]
    title: str | None
    url: str | None
    path: str | None
    written_on: date
    valid_days: DateRange | None
    updated_at: datetime | None
    dated_by: dict[str, str] | None
    chunk: int
    score: float
    similarity: float
    recency: float
    age_days: float
    relevant: bool
    outside_window: bool
    superseded_by: str | None


class InspectFinding(Record):
    check: str
    code: str
    path: str
    text: str
    span: list[int] | None
    message: str
    fix: str


class LintFinding(Record):
    code: str
    text: str
    span: list[int]
    line: int
    column: int
    message: str
    fix: str


class LocalTime(Record):
    time_zone: tzinfo
    datetime: datetime
    weekday: str
    utc_offset: str
    is_dst: bool


class Mention(Record):
    status: Status
    text: str
    kind: Kind | None
    grain: Grain | None
    range: DateRange | None
    instants: InstantRange | None
    candidates: list[Reading] | None
    possible_times: list[datetime] | None
    duration: dict[str, float] | None
    comparisons: list[Comparison] | None
    rrule: str | None
    cron: str | None
    rule_zone: str | None
    next: list[str] | None
    reason: str | None
    policies: list[str]
    span: list[int]


class Query(Record):
    text: str
    as_of: datetime
    time_zone: tzinfo
    local_date: date
    expression: str | None
    range: DateRange | None
    order: str | None


class Resolution(Record):
    status: Status
    text: str
    kind: Kind | None
    grain: Grain | None
    range: DateRange | None
    instants: InstantRange | None
    candidates: list[Reading] | None
    possible_times: list[datetime] | None
    duration: dict[str, float] | None
    comparisons: list[Comparison] | None
    rrule: str | None
    cron: str | None
    rule_zone: str | None
    next: list[str] | None
    reason: str | None
    policies: list[str]
    span: list[int] | None


class SqlCondition(Record):
    where: str
    parameters: list[Any]


class StopCount(Record):
    name: str
    stopped: int
    mended: int
    withheld: int
    delivered: int


class StoppedTool(Record):
    name: str
    stopped: int
    mended: int
    withheld: int
    delivered: int
    checked: int
    codes: list[StopCount]


class TemplateSummary(Record):
    name: str
    summary: str
    languages: list[str]
    presets: list[str]


class Turn(Record):
    at: datetime
    note: str


class Variable(Record):
    value: Any
    updated_at: datetime
    stale: bool
    lifetime: str
    range: DateRange | None
    status: str | None
    text: str | None


class NowResult(Record):
    local_time: str
    weekday: str
    utc_offset: str
    is_dst: bool
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class ResolveResult(Record):
    status: Status
    text: str
    kind: Kind | None
    grain: Grain | None
    range: DateRange | None
    instants: InstantRange | None
    candidates: list[Reading] | None
    possible_times: list[datetime] | None
    duration: dict[str, float] | None
    comparisons: list[Comparison] | None
    rrule: str | None
    cron: str | None
    rule_zone: str | None
    next: list[str] | None
    reason: str | None
    policies: list[str]
    span: list[int] | None
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class ScanResult(Record):
    mentions: list[Mention]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class ReadResult(Record):
    mentions: list[Fact]
    note: str
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class AnchorResult(Record):
    text: str
    unanchored: list[Mention]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class ConvertResult(Record):
    status: Status
    text: str
    kind: Kind | None
    grain: Grain | None
    range: DateRange | None
    instants: InstantRange | None
    candidates: list[Reading] | None
    possible_times: list[datetime] | None
    duration: dict[str, float] | None
    comparisons: list[Comparison] | None
    rrule: str | None
    cron: str | None
    rule_zone: str | None
    next: list[str] | None
    reason: str | None
    policies: list[str]
    span: list[int] | None
    source: LocalTime | None
    target: LocalTime | None
    offset_change: str | None
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class BetweenResult(Record):
    status: Status
    from_: Resolution
    to: Resolution
    reason: str | None
    days: int | None
    business_days: int | None
    business_days_reason: str | None
    seconds: int | None
    duration: str | None
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class StampResult(Record):
    arguments: dict[str, Any]
    replaced: dict[str, Any] | None
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class PrepareResult(Record):
    id: str
    note: str
    headers: dict[str, str] | None
    failures: list[str] | None
    body: dict[str, Any]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class CheckResult(Record):
    ok: bool
    dates: list[str]
    findings: list[Finding]
    omitted_findings: int | None
    unchecked: list[str] | None
    windows: list[DateRange]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class AuditResult(Record):
    records: list[dict[str, Any]]
    next: int | None
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class ReplayResult(Record):
    id: str
    same: bool
    expressions: list[Resolution]
    differences: list[dict[str, Any]]
    skipped: list[str]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class RememberResult(Record):
    conversation: str
    values: dict[str, Variable]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class RecallResult(Record):
    conversation: str
    values: dict[str, Variable]
    prompt: str
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class ForgetResult(Record):
    forgotten: list[str]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class AgeResult(Record):
    facts: list[AgedFact]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class IntentResult(Record):
    intent: str
    matched: list[str]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class HistoryResult(Record):
    messages: list[dict[str, Any]]
    text: str
    dropped: int
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class LintResult(Record):
    ok: bool
    findings: list[LintFinding]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class InspectResult(Record):
    ok: bool
    kind: str
    checks: list[Check]
    findings: list[InspectFinding]
    difference: Difference | None
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class TemplateResult(Record):
    templates: list[TemplateSummary] | None
    system: str | None
    user: str | None
    text: str | None
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class IngestResult(Record):
    stored: int
    unchanged: int
    taken_over: int
    still_to_come: int
    collection: Collection
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class SearchResult(Record):
    hits: list[Hit]
    query: Query
    alpha: float
    half_life_days: float
    notice: str | None
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class CollectionsResult(Record):
    collections: list[Collection]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class DocumentsResult(Record):
    documents: list[Document]
    next: str | None
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class DeleteResult(Record):
    deleted: int
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class RerankResult(Record):
    hits: list[Hit]
    query: Query
    alpha: float
    half_life_days: float
    notice: str | None
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class FilterResult(Record):
    qdrant: dict[str, Any]
    sql: SqlCondition
    query: Query
    notice: str | None
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class RouteResult(Record):
    retrieve: bool
    reason: str
    mode: str
    probability: float | None
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class ToolsResult(Record):
    tools: list[dict[str, Any]]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class CallToolResult(Record):
    content: str
    is_error: bool
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class BoundariesResult(Record):
    boundaries: list[Boundary]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class TrafficResult(Record):
    buckets: list[Bucket]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class TimelineResult(Record):
    id: str
    turns: list[Turn]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class ConversationsResult(Record):
    conversations: list[Conversation]
    count: int
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class StopsResult(Record):
    tools: list[StoppedTool]
    unchecked: int
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class ScenarioResult(Record):
    id: str
    text: str
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class VersionResult(Record):
    version: str
    tzdata: str
    tzdata_from: str
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class ExportUserResult(Record):
    records: list[dict[str, Any]]
    turns: list[ExportedTurn]
    variables: list[ExportedVariable]
    as_of: datetime
    time_zone: tzinfo
    local_date: date


class EraseUserResult(Record):
    records: int
    turns: int
    variables: int
    as_of: datetime
    time_zone: tzinfo
    local_date: date
