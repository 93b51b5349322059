import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "rolldown";

const SCHEMAS = resolve("src/core/protocol/schemas.ts");
const STAND_IN = "\0deferred-schemas";

/** A module that is reached only by `require` is bundled so that it runs at the first call. */
const deferSchemas = {
  name: "defer-schemas",
  resolveId: (id, importer) =>
    id.endsWith("/schemas.js") && resolve(importer, "..", id.replace(/js$/, "ts")) === SCHEMAS ? STAND_IN : null,
  load: (id) =>
    id === STAND_IN ? `export const agUiSchemas = () => require(${JSON.stringify(SCHEMAS)}).agUiSchemas();` : null,
};

/** The command is built to start quickly: as CommonJS, minified, and with Express's hundred files inside. */
export async function buildCommand() {
  const bundle = await build({
    input: "src/cli/main.ts",
    platform: "node",
    plugins: [deferSchemas],
    // Its ES modules can be shaken, and its CommonJS ones cannot.
    resolve: { alias: { yaml: resolve("node_modules/yaml/browser/index.js") } },
    output: { dir: "dist/cli", format: "cjs", dynamicImportInCjs: false, minify: true },
  });
  writeFileSync("dist/cli/package.json", '{ "type": "commonjs" }\n');
  return bundle;
}
