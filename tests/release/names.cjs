// Prints what the package exports and declares. What may grow is an object, so that additions pass.
const path = require("node:path");

const ts = require("../node/node_modules/typescript");

const root = path.join(__dirname, "../..");
const manifest = require(path.join(root, "package.json"));
const entry = (kind) => path.join(root, manifest.exports["."][kind]);
const byName = (items, nameOf, valueOf) =>
  Object.fromEntries(items.map((one, place) => [nameOf(one, place), valueOf(one)]));

const types = path.join(root, manifest.types);
const program = ts.createProgram([types], {
  strict: true,
  module: ts.ModuleKind.NodeNext,
  lib: ["lib.es5.d.ts"],
  types: [],
});
const checker = program.getTypeChecker();
const isOptional = (symbol) => Boolean(symbol.flags & ts.SymbolFlags.Optional);

function members(type) {
  return byName(
    type.getProperties(),
    (one) => one.name + (isOptional(one) ? "?" : ""),
    (one) => outline(checker.getTypeOfSymbol(one)),
  );
}

function signatureOf(signature) {
  const mayBeLeftOut = (one) => checker.isOptionalParameter(one.valueDeclaration);
  return {
    required: signature.parameters.filter((one) => !mayBeLeftOut(one)).length,
    parameters: byName(
      signature.parameters,
      (_, place) => place,
      (one) => outline(checker.getTypeOfSymbol(one)),
    ),
    returns: checker.typeToString(signature.getReturnType()),
  };
}

function outline(type) {
  if (type.isUnion()) {
    const options = type.types.find((one) => one.isIntersection());
    return options
      ? members(options)
      : byName(
          type.types,
          (one) => checker.typeToString(one),
          () => 1,
        );
  }
  const [signature] = [...type.getCallSignatures(), ...type.getConstructSignatures()];
  return signature ? signatureOf(signature) : checker.typeToString(type);
}

function declared(symbol) {
  const type = checker.getDeclaredTypeOfSymbol(symbol);
  return {
    ...(symbol.flags & ts.SymbolFlags.Value && { value: outline(checker.getTypeOfSymbol(symbol)) }),
    ...(symbol.flags & ts.SymbolFlags.Type && {
      type: type.isUnion() ? outline(type) : members(type),
    }),
  };
}

const kinds = (exported) =>
  byName(
    Object.keys(exported),
    (name) => name,
    (name) => typeof exported[name],
  );

import(entry("import")).then((imported) => {
  const symbols = checker.getExportsOfModule(
    checker.getSymbolAtLocation(program.getSourceFile(types)),
  );
  console.log(
    JSON.stringify({
      "by import": kinds(imported),
      "by require": kinds(require(entry("require"))),
      ...byName(symbols, (one) => one.name, declared),
    }),
  );
});
