// Between JavaScript's spelling and the engine's. The user's own data keeps its keys.

/** @typedef {string | null | {list?: Shape, map?: Shape}} Shape */
/** @type {Record<string, Record<string, Shape>>} */
const types = require("./shapes.json").types;

/** @param {string} name */
const snake = (name) =>
  /[A-Z]/.test(name) ? name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`) : name;
/** @param {string} name */
const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

const DATES = new Set(["createdAt", "validFrom", "validUntil"]);
const fieldsOf = new Map(
  Object.entries(types).map(([type, fields]) => [
    type,
    Object.entries(fields).map(([name, shape]) => ({ name, own: camel(name), shape })),
  ]),
);

/**
 * @param {any} object
 * @param {(name: string) => boolean} isOurs
 */
function snakeKeys(object, isOurs = () => true) {
  if (object === null || typeof object !== "object" || Array.isArray(object)) {
    return object;
  }
  /** @type {Record<string, any>} */
  const spelled = {};
  for (const name of Object.keys(object)) {
    const value = object[name];
    // JSON would turn it into null, which means "now" or "for ever".
    if (value instanceof Date && Number.isNaN(value.getTime())) {
      throw new TypeError(`${name} is an invalid Date.`);
    }
    if (name === "__proto__") {
      Object.defineProperty(spelled, name, { value, enumerable: true });
    } else if (value !== undefined) {
      spelled[isOurs(name) ? snake(name) : name] = value;
    }
  }
  return spelled;
}

/** @param {Record<string, any>} fields @param {{now(): Date}} [clock] */
function toRequest(fields, clock) {
  const request = snakeKeys(clock ? { ...fields, asOf: fields.asOf ?? clock.now() } : fields);
  if (request.policy) {
    request.policy = snakeKeys(request.policy);
  }
  for (const list of ["documents", "candidates", "messages"]) {
    if (Array.isArray(request[list])) {
      request[list] = request[list].map((one) => snakeKeys(one, (name) => DATES.has(name)));
    }
  }
  if (ArrayBuffer.isView(request.vector)) {
    request.vector = Array.from(/** @type {Float32Array} */ (request.vector));
  }
  return JSON.stringify(request);
}

/**
 * Where each code point begins in UTF-16, or nothing if that is the same.
 * @param {unknown} text
 */
function offsetsIn(text) {
  if (typeof text !== "string" || !/[\uD800-\uDBFF]/.test(text)) {
    return undefined;
  }
  const offsets = [0];
  for (const character of text) {
    offsets.push(offsets[offsets.length - 1] + character.length);
  }
  return offsets;
}

/**
 * @param {any} value
 * @param {Shape | undefined} shape
 * @param {number[] | undefined} offsets
 * @returns {any}
 */
function fromReply(value, shape, offsets) {
  if (value === null || !shape) {
    return value;
  }
  if (typeof shape === "object") {
    return shape.list
      ? value.map((/** @type {unknown} */ one) => fromReply(one, shape.list, offsets))
      : Object.fromEntries(
          Object.entries(value).map(([key, one]) => [key, fromReply(one, shape.map, offsets)]),
        );
  }
  const fields = fieldsOf.get(shape);
  if (!fields) {
    return shape === "Date" ? new Date(value) : value;
  }

  /** @type {Record<string, any>} */
  const converted = {};
  for (const field of fields) {
    if (value[field.name] !== undefined) {
      converted[field.own] = fromReply(value[field.name], field.shape, offsets);
    }
  }
  if (offsets && converted.span) {
    converted.span = converted.span.map((/** @type {number} */ point) => offsets[point]);
  }
  return converted;
}

module.exports = { fromReply, offsetsIn, snake, toRequest };
