// Written by scripts/binding_types.py from the operation list.

import type { Context } from "./index.cjs";

export interface Against {
  source: string;
  words?: string;
  record?: string;
}

export interface AgedFact {
  text: string;
  status: string;
  range: DateRange | null;
  saidAt: Date;
}

export interface Boundary {
  name: string;
  at: Date;
  localDate: string;
  weekday: string;
}

export interface Bucket {
  requests: number;
  flagged: number;
  inputTokens: number;
  cachedTokens: number;
  from: Date;
}

export interface Check {
  name: string;
  title: string;
  ok: boolean | null;
}

export interface Collection {
  name: string;
  documents: number;
  chunks: number;
  timeZone: string;
  alpha: number;
  halfLifeDays: number;
  dimension: number;
  model: string;
}

export interface Comparison {
  kind: Kind;
  grain: Grain;
  range: DateRange;
  instants: InstantRange;
  basis: string;
}

export interface Conversation {
  id: string;
  named: boolean;
  profile?: string;
  lastRequest: string;
  asOf: Date;
  timeZone: string;
  model: string;
  requests: number;
  flagged: number;
}

export interface CountsFrom {
  origin: string;
  date?: string;
  mention?: number;
}

export interface DateRange {
  start: string | null;
  end: string | null;
}

export interface Difference {
  path: string;
  offset: number;
  first: string;
  second: string;
  timeIsCause: boolean;
}

export interface Document {
  id: string;
  text: string;
  createdAt: Date;
  validFrom: Date | null;
  validUntil: Date | null;
  key: string | null;
  metadata: Record<string, any>;
  title: string | null;
  url: string | null;
  path: string | null;
  writtenOn: string;
  validDays: DateRange | null;
  updatedAt?: Date;
  datedBy?: Record<string, string>;
}

export interface ExportedTurn {
  asOf: Date;
  timeZone: string;
  note: string;
  followUp?: string;
}

export interface ExportedVariable {
  profile?: string;
  conversation: string;
  key: string;
  value: any;
  updatedAt: Date;
}

export interface Fact {
  status: Status;
  text: string;
  kind?: Kind;
  grain?: Grain;
  range?: DateRange;
  instants?: InstantRange;
  candidates?: Array<Reading>;
  possibleTimes?: Array<Date>;
  duration?: Record<string, number>;
  comparisons?: Array<Comparison>;
  rrule?: string;
  cron?: string;
  ruleZone?: string;
  next?: Array<string>;
  reason?: string;
  policies: Array<string>;
  span: Array<number>;
  message: number;
  frame: string;
  role: string;
  countsFrom?: CountsFrom;
  direction?: string;
  accepted?: boolean;
  noLine?: string;
}

export interface Finding {
  code: string;
  text: string;
  message: string;
  found: DateRange | null;
  expected: DateRange | null;
  tool?: string;
  path?: string;
  right?: string;
  because?: string;
  span: Array<number>;
  against?: Against;
  dependsOnZone?: boolean;
}

export type Grain = "second" | "minute" | "hour" | "day" | "week" | "month" | "quarter" | "half" | "year" | "decade" | "century";

export interface Hit {
  id: string;
  text: string;
  createdAt: Date;
  validFrom: Date | null;
  validUntil: Date | null;
  key: string | null;
  metadata: Record<string, any>;
  title: string | null;
  url: string | null;
  path: string | null;
  writtenOn: string;
  validDays: DateRange | null;
  updatedAt?: Date;
  datedBy?: Record<string, string>;
  chunk: number;
  score: number;
  similarity: number;
  recency: number;
  ageDays: number;
  relevant: boolean;
  outsideWindow: boolean;
  supersededBy: string | null;
}

export interface InspectFinding {
  check: string;
  code: string;
  path: string;
  text: string;
  span: Array<number> | null;
  message: string;
  fix: string;
}

export interface InstantRange {
  from: Date | null;
  until: Date | null;
}

export type Kind = "date" | "range" | "instant" | "duration" | "recurrence";

export interface LintFinding {
  code: string;
  text: string;
  span: Array<number>;
  line: number;
  column: number;
  message: string;
  fix: string;
}

export interface LocalTime {
  timeZone: string;
  datetime: Date;
  weekday: string;
  utcOffset: string;
  isDst: boolean;
}

export interface Mention {
  status: Status;
  text: string;
  kind?: Kind;
  grain?: Grain;
  range?: DateRange;
  instants?: InstantRange;
  candidates?: Array<Reading>;
  possibleTimes?: Array<Date>;
  duration?: Record<string, number>;
  comparisons?: Array<Comparison>;
  rrule?: string;
  cron?: string;
  ruleZone?: string;
  next?: Array<string>;
  reason?: string;
  policies: Array<string>;
  span: Array<number>;
}

export interface Query {
  text: string;
  asOf: Date;
  timeZone: string;
  localDate: string;
  expression: string | null;
  range: DateRange | null;
  order?: string;
}

export interface Reading {
  kind: Kind;
  grain: Grain;
  range: DateRange;
  instants: InstantRange;
}

export interface Resolution {
  status: Status;
  text: string;
  kind?: Kind;
  grain?: Grain;
  range?: DateRange;
  instants?: InstantRange;
  candidates?: Array<Reading>;
  possibleTimes?: Array<Date>;
  duration?: Record<string, number>;
  comparisons?: Array<Comparison>;
  rrule?: string;
  cron?: string;
  ruleZone?: string;
  next?: Array<string>;
  reason?: string;
  policies: Array<string>;
  span?: Array<number>;
}

export interface SqlCondition {
  where: string;
  parameters: Array<any>;
}

export type Status = "resolved" | "ambiguous" | "unsupported" | "invalid";

export interface StopCount {
  name: string;
  stopped: number;
  mended: number;
  withheld: number;
  delivered: number;
}

export interface StoppedTool {
  name: string;
  stopped: number;
  mended: number;
  withheld: number;
  delivered: number;
  checked: number;
  codes: Array<StopCount>;
}

export interface TemplateSummary {
  name: string;
  summary: string;
  languages: Array<string>;
  presets: Array<string>;
}

export interface Turn {
  at: Date;
  note: string;
}

export interface Variable {
  value: any;
  updatedAt: Date;
  stale: boolean;
  lifetime: string;
  range?: DateRange;
  status?: string;
  text?: string;
}

export interface NowResult {
  localTime: string;
  weekday: string;
  utcOffset: string;
  isDst: boolean;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface ResolveResult {
  status: Status;
  text: string;
  kind?: Kind;
  grain?: Grain;
  range?: DateRange;
  instants?: InstantRange;
  candidates?: Array<Reading>;
  possibleTimes?: Array<Date>;
  duration?: Record<string, number>;
  comparisons?: Array<Comparison>;
  rrule?: string;
  cron?: string;
  ruleZone?: string;
  next?: Array<string>;
  reason?: string;
  policies: Array<string>;
  span?: Array<number>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface ScanResult {
  mentions: Array<Mention>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface ReadResult {
  mentions: Array<Fact>;
  note: string;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface AnchorResult {
  text: string;
  unanchored: Array<Mention>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface ConvertResult {
  status: Status;
  text: string;
  kind?: Kind;
  grain?: Grain;
  range?: DateRange;
  instants?: InstantRange;
  candidates?: Array<Reading>;
  possibleTimes?: Array<Date>;
  duration?: Record<string, number>;
  comparisons?: Array<Comparison>;
  rrule?: string;
  cron?: string;
  ruleZone?: string;
  next?: Array<string>;
  reason?: string;
  policies: Array<string>;
  span?: Array<number>;
  source?: LocalTime;
  target?: LocalTime;
  offsetChange?: string;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface BetweenResult {
  status: Status;
  from: Resolution;
  to: Resolution;
  reason?: string;
  days?: number;
  businessDays?: number | null;
  businessDaysReason?: string;
  seconds?: number;
  duration?: string;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface StampResult {
  arguments: Record<string, any>;
  replaced?: Record<string, any>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface PrepareResult {
  id: string;
  note: string;
  headers?: Record<string, string>;
  failures?: Array<string>;
  body: Record<string, any>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface CheckResult {
  ok: boolean;
  dates: Array<string>;
  findings: Array<Finding>;
  omittedFindings?: number;
  unchecked?: Array<string>;
  windows: Array<DateRange>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface AuditResult {
  records: Array<Record<string, any>>;
  next: number | null;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface ReplayResult {
  id: string;
  same: boolean;
  expressions: Array<Resolution>;
  differences: Array<Record<string, any>>;
  skipped: Array<string>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface RememberResult {
  conversation: string;
  values: Record<string, Variable>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface RecallResult {
  conversation: string;
  values: Record<string, Variable>;
  prompt: string;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface ForgetResult {
  forgotten: Array<string>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface AgeResult {
  facts: Array<AgedFact>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface IntentResult {
  intent: string;
  matched: Array<string>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface HistoryResult {
  messages: Array<Record<string, any>>;
  text: string;
  dropped: number;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface LintResult {
  ok: boolean;
  findings: Array<LintFinding>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface InspectResult {
  ok: boolean;
  kind: string;
  checks: Array<Check>;
  findings: Array<InspectFinding>;
  difference?: Difference | null;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface TemplateResult {
  templates?: Array<TemplateSummary>;
  system?: string;
  user?: string;
  text?: string;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface IngestResult {
  stored: number;
  unchanged: number;
  takenOver: number;
  stillToCome: number;
  collection: Collection;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface SearchResult {
  hits: Array<Hit>;
  query: Query;
  alpha: number;
  halfLifeDays: number;
  notice: string | null;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface CollectionsResult {
  collections: Array<Collection>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface DocumentsResult {
  documents: Array<Document>;
  next: string | null;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface DeleteResult {
  deleted: number;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface RerankResult {
  hits: Array<Hit>;
  query: Query;
  alpha: number;
  halfLifeDays: number;
  notice: string | null;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface FilterResult {
  qdrant: Record<string, any>;
  sql: SqlCondition;
  query: Query;
  notice: string | null;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface RouteResult {
  retrieve: boolean;
  reason: string;
  mode: string;
  probability: number | null;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface ToolsResult {
  tools: Array<Record<string, any>>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface CallToolResult {
  content: string;
  isError: boolean;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface BoundariesResult {
  boundaries: Array<Boundary>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface TrafficResult {
  buckets: Array<Bucket>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface TimelineResult {
  id: string;
  turns: Array<Turn>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface ConversationsResult {
  conversations: Array<Conversation>;
  count: number;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface StopsResult {
  tools: Array<StoppedTool>;
  unchecked: number;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface ScenarioResult {
  id: string;
  text: string;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface VersionResult {
  version: string;
  tzdata: string;
  tzdataFrom: string;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface ExportUserResult {
  records: Array<Record<string, any>>;
  turns: Array<ExportedTurn>;
  variables: Array<ExportedVariable>;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export interface EraseUserResult {
  records: number;
  turns: number;
  variables: number;
  asOf: Date;
  timeZone: string;
  localDate: string;
}

export class Operations {
  /** Show the time context. */
  now(options?: Context): NowResult;
  /** Turn one expression into dates. */
  resolve(text: string, options?: Context): ResolveResult;
  /** Find the time expressions in a text. */
  scan(text: string, options?: Context): ScanResult;
  /** Read the times of a conversation as they were meant. */
  read(messages: Array<any>, options?: Context): ReadResult;
  /** Write dates beside relative words, before a text is stored. */
  anchor(text: string, options?: Context): AnchorResult;
  /** Move a time to another zone. */
  convert(text: string, to: string, options?: Context & {
    from?: string;
  }): ConvertResult;
  /** Count the days, business days and time between two expressions. */
  between(from: string, to: string, options?: Context): BetweenResult;
  /** Add the as-of and zone to a tool's arguments. */
  stamp(values: Record<string, any>, options?: Context): StampResult;
  /** Add the guard and the notes to a request for a model. */
  prepare(body: Record<string, any>, options?: Context & {
    protocol?: string;
    conversation?: string;
    collection?: string;
  }): PrepareResult;
  /** Check the times in a model's answer or tool calls. */
  check(text: string, options?: Context & {
    question?: string;
    range?: string | Record<string, any>;
    id?: string;
    conversation?: string;
    messages?: Array<any>;
    tools?: Array<any>;
    toolCalls?: Array<any>;
  }): CheckResult;
  check(options?: Context & {
    question?: string;
    range?: string | Record<string, any>;
    id?: string;
    conversation?: string;
    messages?: Array<any>;
    tools?: Array<any>;
    toolCalls?: Array<any>;
  }): CheckResult;
  /** List audit records, newest first. */
  audit(options?: Context & {
    id?: string;
    verdict?: string;
    state?: string;
    model?: string;
    conversation?: string;
    period?: string;
    profile?: string;
    search?: string;
    tool?: string;
    code?: string;
    limit?: number;
    before?: number;
    language?: string;
  }): AuditResult;
  /** Resolve an audit record again under its own as-of. */
  replay(id: string, options?: Context): ReplayResult;
  /** Store a conversation's variables. */
  remember(conversation: string, values: Record<string, any>, options?: Context & {
    lifetimes?: Record<string, any>;
    user?: string;
  }): RememberResult;
  /** Give a conversation's variables, and a prompt block that quotes them. */
  recall(conversation: string, options?: Context): RecallResult;
  /** Erase a conversation's variables. */
  forget(conversation: string, options?: Context & {
    keys?: Array<any>;
  }): ForgetResult;
  /** Say whether remembered facts are past, ongoing, upcoming or timeless now. */
  age(facts: Array<any>, options?: Context): AgeResult;
  /** Sort a question into data_review, product_recommend, relative_time or none. */
  intent(text: string, options?: Context): IntentResult;
  /** Make stored messages safe to replay today. */
  history(messages: Array<any>, options?: Context & {
    window?: number;
  }): HistoryResult;
  /** Find the time faults of a prompt. */
  lint(text: string, options?: Context & {
    role?: string;
    gateway?: boolean;
  }): LintResult;
  /** Show where a wrong today came from. */
  inspect(options?: Context & {
    input?: string | Record<string, any>;
    next?: string | Record<string, any>;
    id?: string;
    gateway?: boolean;
  }): InspectResult;
  /** List the prompt templates, or render one. */
  template(options?: Context & {
    name?: string;
    preset?: string;
    values?: Record<string, any>;
    gateway?: boolean;
  }): TemplateResult;
  /** Store dated documents in a collection. */
  ingest(collection: string, documents: Array<any>, options?: Context & {
    preset?: string;
    alpha?: number;
    halfLifeDays?: number;
    model?: string;
    idField?: string;
    textField?: string;
    titleField?: string;
    urlField?: string;
    createdAtField?: string;
    validFromField?: string;
    validUntilField?: string;
    keyField?: string;
    dryRun?: boolean;
  }): IngestResult;
  /** Find what is true now, or what was true then. */
  search(collection: string, text: string, options?: Context & {
    k?: number;
    vector?: Array<any>;
    filter?: Record<string, any>;
    preset?: string;
    alpha?: number;
    halfLifeDays?: number;
    plain?: boolean;
    literal?: boolean;
    messages?: Array<any>;
  }): SearchResult;
  /** List the collections. */
  collections(options?: Context): CollectionsResult;
  /** List a collection's documents, each with its first chunk. */
  documents(collection: string, options?: Context & {
    limit?: number;
    after?: string;
  }): DocumentsResult;
  /** Delete documents, or a whole collection. */
  remove(collection: string, options?: Context & {
    ids?: Array<any>;
    all?: boolean;
  }): DeleteResult;
  /** Apply validity, decay and supersession to another store's hits. */
  rerank(candidates: Array<any>, options?: Context & {
    text?: string;
    k?: number;
    preset?: string;
    alpha?: number;
    halfLifeDays?: number;
    plain?: boolean;
    literal?: boolean;
  }): RerankResult;
  /** Give the validity and window condition for Qdrant and SQL. */
  filter(options?: Context & {
    text?: string;
    unixTimes?: boolean;
    placeholder?: string;
    createdAtField?: string;
    validFromField?: string;
    validUntilField?: string;
    literal?: boolean;
  }): FilterResult;
  /** Say whether a question needs retrieval. */
  route(text: string, options?: Context & {
    mode?: string;
    model?: string;
  }): RouteResult;
  /** Give the time tools as function definitions. */
  tools(options?: Context & {
    format?: string;
  }): ToolsResult;
  /** Run a model's call of one of those tools. */
  callTool(name: string, options?: Context & {
    arguments?: string | Record<string, any>;
  }): CallToolResult;
  /** List the instants of a year that are worth testing. */
  boundaries(options?: Context & {
    year?: number;
  }): BoundariesResult;
  /** Count requests, findings and cached tokens over time. */
  traffic(options?: Context & {
    verdict?: string;
    state?: string;
    model?: string;
    conversation?: string;
    period?: string;
    profile?: string;
    search?: string;
    tool?: string;
    code?: string;
    all?: boolean;
  }): TrafficResult;
  /** Show the turns that led to an audit record, with their notes. */
  timeline(id: string, options?: Context): TimelineResult;
  /** List the conversations in the audit, newest first. */
  conversations(options?: Context & {
    verdict?: string;
    state?: string;
    model?: string;
    conversation?: string;
    period?: string;
    profile?: string;
    search?: string;
    tool?: string;
    code?: string;
    limit?: number;
  }): ConversationsResult;
  /** Count the replies that retry or block would stop, by tool and code. */
  stops(options?: Context & {
    verdict?: string;
    state?: string;
    model?: string;
    conversation?: string;
    period?: string;
    profile?: string;
    search?: string;
    tool?: string;
    code?: string;
  }): StopsResult;
  /** Write an audit record as a scenario for the probe. */
  scenario(id: string, options?: Context): ScenarioResult;
  /** Print the versions of nowline and of its zone database. */
  version(options?: Context): VersionResult;
  /** Give all that is stored about one end user. */
  exportUser(user: string, options?: Context): ExportUserResult;
  /** Erase all that is stored about one end user. */
  eraseUser(user: string, options?: Context): EraseUserResult;
}

export const now: Operations["now"];
export const resolve: Operations["resolve"];
export const scan: Operations["scan"];
export const read: Operations["read"];
export const anchor: Operations["anchor"];
export const convert: Operations["convert"];
export const between: Operations["between"];
export const stamp: Operations["stamp"];
export const prepare: Operations["prepare"];
export const check: Operations["check"];
export const audit: Operations["audit"];
export const replay: Operations["replay"];
export const remember: Operations["remember"];
export const recall: Operations["recall"];
export const forget: Operations["forget"];
export const age: Operations["age"];
export const intent: Operations["intent"];
export const history: Operations["history"];
export const lint: Operations["lint"];
export const inspect: Operations["inspect"];
export const template: Operations["template"];
export const ingest: Operations["ingest"];
export const search: Operations["search"];
export const collections: Operations["collections"];
export const documents: Operations["documents"];
export const remove: Operations["remove"];
export const rerank: Operations["rerank"];
export const filter: Operations["filter"];
export const route: Operations["route"];
export const tools: Operations["tools"];
export const callTool: Operations["callTool"];
export const boundaries: Operations["boundaries"];
export const traffic: Operations["traffic"];
export const timeline: Operations["timeline"];
export const conversations: Operations["conversations"];
export const stops: Operations["stops"];
export const scenario: Operations["scenario"];
export const version: Operations["version"];
export const exportUser: Operations["exportUser"];
export const eraseUser: Operations["eraseUser"];
