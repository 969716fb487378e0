import { Operations } from "./operations.cjs";

export * from "./operations.cjs";

/** What every operation takes. A day is a "YYYY-MM-DD" string, an instant a Date, a span in UTF-16. */
export interface Context {
  asOf?: Date | string;
  timeZone?: string;
  locale?: string;
  policy?: Record<string, unknown>;
}

export interface Clock {
  now(): Date;
}

export class SystemClock implements Clock {
  now(): Date;
}

export class FixedClock implements Clock {
  constructor(instant: Date | string);
  now(): Date;
}

/** Moves only when a test moves it. */
export class ManualClock extends FixedClock {
  set(instant: Date | string): void;
  advance(milliseconds: number): void;
}

/** Bad input or a broken store. An ambiguous date is a result, and never an error. */
export class NowlineError extends Error {
  code: string;
  findings: Array<Record<string, any>>;
}

export interface FetchOptions {
  fetch?: typeof fetch;
  timeZone?: string;
  locale?: string;
  check?: "off" | "flag" | "annotate" | "retry" | "block";
  collection?: string;
  profile?: string;
}

/** The others are those of docs/settings.md, in camelCase. */
export interface Settings {
  clock?: Clock;
  timeZone?: string;
  locale?: string;
  dataDir?: string;
  [setting: string]: unknown;
}

/** Every operation, over one clock and one set of settings. */
export class Nowline extends Operations {
  constructor(settings?: Settings);
  /** A fetch for an SDK, with which it behaves as if behind the gateway. */
  wrapFetch(options?: FetchOptions): typeof fetch;
}

export function wrapFetch(options?: FetchOptions): typeof fetch;
