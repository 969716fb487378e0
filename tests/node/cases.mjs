// Runs the requests on stdin through the package, and prints the results in the engine's spelling.
import { readFileSync } from "node:fs";

import { Nowline } from "../../bindings/node/lib/index.mjs";

const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const snake = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const renamed = (object, rename) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [rename(key), value]));

const nowline = new Nowline();
const results = JSON.parse(readFileSync(0, "utf8")).map(({ op, ...fields }) => {
  try {
    return nowline.run(op === "delete" ? "remove" : camel(op), renamed(fields, camel));
  } catch (error) {
    return { error: { code: error.code } };
  }
});
console.log(
  JSON.stringify(results, (_, value) =>
    value?.constructor === Object ? renamed(value, snake) : value,
  ),
);
