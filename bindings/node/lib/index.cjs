const { fromReply, offsetsIn, snake, toRequest } = require("./convert.cjs");
const { NowlineError, withOwnErrors } = require("./errors.cjs");
const { fetchAround } = require("./fetch.cjs");
const { operations } = require("./shapes.json");

const addon = require(`${__dirname}/../native/nowline.node`);

class SystemClock {
  now() {
    return new Date(addon.systemMilliseconds());
  }
}

class FixedClock {
  /** @param {Date | string} instant */
  constructor(instant) {
    // By the engine, which refuses a time with no offset where Date would guess.
    this.milliseconds = new Nowline().run("now", { asOf: instant ?? "" }).asOf.getTime();
  }

  now() {
    return new Date(this.milliseconds);
  }
}

class ManualClock extends FixedClock {
  /** @param {Date | string} instant */
  set(instant) {
    this.milliseconds = new FixedClock(instant).milliseconds;
  }

  /** @param {number} milliseconds */
  advance(milliseconds) {
    this.milliseconds += milliseconds;
  }
}

class Nowline {
  #engine;
  #clock;

  /** @param {{clock?: {now(): Date}} & Record<string, any>} options */
  constructor({ clock, ...settings } = {}) {
    const pairs = Object.entries(settings).flatMap(([key, value]) =>
      [value ?? []].flat().map((one) => [snake(key), String(one)]),
    );
    this.#engine = withOwnErrors(() => addon.openEngine(pairs));
    this.#clock = clock;
  }

  /**
   * Any operation by its method's name, with all of its arguments by name.
   * @param {keyof typeof operations} method
   * @param {Record<string, any>} fields
   */
  run(method, fields) {
    const { name, result } = operations[method];
    const request = withOwnErrors(() => toRequest(fields, this.#clock));
    const reply = JSON.parse(this.#engine.run(name, request));
    if (reply.error) {
      throw new NowlineError(reply.error);
    }
    return fromReply(reply, result, offsetsIn(fields.text));
  }

  /** @param {{fetch?: typeof fetch} & Record<string, any>} options */
  wrapFetch({ fetch: inner = fetch, timeZone, locale, check, collection, profile } = {}) {
    this.run("now", { timeZone, locale }); // A bad zone is refused now.
    return fetchAround(inner, (path, headers, body) => {
      const usual = {
        "time-zone": timeZone,
        locale,
        check,
        collection,
        profile,
        "as-of": this.#clock?.now().toISOString(),
      };
      const ours = Object.entries(usual).flatMap(([name, value]) =>
        value ? [[`x-nowline-${name}`, value]] : [],
      );
      // Of two headers with one name, the engine keeps the first.
      return withOwnErrors(() => this.#engine.begin(path, [...headers, ...ours], body));
    });
  }
}

/** @type {Nowline | undefined} */
let usual;

/** @type {Record<string, unknown>} */
const exported = { Nowline, NowlineError, SystemClock, FixedClock, ManualClock };
exported.wrapFetch = (/** @type {any} */ options) => (usual ??= new Nowline()).wrapFetch(options);

for (const [name, { required }] of Object.entries(operations)) {
  /**
   * @this {Nowline}
   * @param {any[]} given
   */
  const method = function (...given) {
    // check takes its options alone, if there is no text.
    const places =
      name === "check" && typeof given[0] === "object" && given.length === 1 ? [] : required;
    const options = given[places.length] ?? {};
    if (typeof options !== "object") {
      throw new NowlineError({
        code: "invalid_request",
        message: `The options of ${name} must be an object.`,
      });
    }
    const fields = { ...options };
    places.forEach((field, place) => (fields[field] = given[place]));
    return this.run(/** @type {keyof typeof operations} */ (name), fields);
  };
  Object.defineProperty(Nowline.prototype, name, {
    value: method,
    writable: true,
    configurable: true,
  });
  exported[name] = (/** @type {any[]} */ ...given) =>
    method.apply((usual ??= new Nowline()), given);
}

module.exports = exported;
