/** Bad input or a broken store. An ambiguous date is a result, and never an error. */
class NowlineError extends Error {
  /** @param {{code: string, message: string, findings?: object[]}} cause */
  constructor({ code, message, findings = [] }) {
    super(message);
    this.name = "NowlineError";
    this.code = code;
    this.findings = findings;
  }
}

/**
 * @template T
 * @param {() => T} step One that calls the addon, or spells its input.
 */
function withOwnErrors(step) {
  try {
    return step();
  } catch (/** @type {any} */ error) {
    throw new NowlineError({ code: error.code ?? "invalid_request", message: error.message });
  }
}

module.exports = { NowlineError, withOwnErrors };
