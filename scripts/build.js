// Makes dist/. SECURITY.md says which packages are bundled into it, and why.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "rolldown";
import { buildConsole } from "./build-console.js";
import { writeNotices } from "./notices.js";
import { writeTypes } from "./types.js";

const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
/** Jest cannot require these, so the CommonJS build holds a copy of each. */
const ESM_ONLY = ["nanoid", "@exodus/bytes"];

/** Declared packages are imported and not bundled, so that their fixes reach an app without a release of ours. */
const importedPackages = (format) =>
  Object.keys({ ...dependencies, ...peerDependencies })
    .filter((name) => format === "esm" || !ESM_ONLY.includes(name))
    .map((name) => new RegExp(`^${name}(/|$)`));

const parsersOnFirstUse = {
  name: "parsers-on-first-use",
  resolveId: (id, importer) =>
    id.endsWith("/parsers.js") && importer.startsWith(resolve("src/core")) ? resolve("src/node/parsers.ts") : null,
};

const forNode = (format) => ({
  input: {
    index: "src/index.ts",
    playwright: "src/playwright.ts",
    vite: "src/vite.ts",
    ...(format === "esm" && { cli: "src/cli/main.ts" }),
  },
  platform: "node",
  external: importedPackages(format),
  plugins: [parsersOnFirstUse],
  output: { dir: `dist/${format}`, format, dynamicImportInCjs: false },
});

rmSync("dist", { recursive: true, force: true });

await build({ ...forNode("esm"), input: "scripts/precompile.ts" });
const { precompileResponses, PRECOMPILED_FILE, scenarioJsonSchema } = await import("../dist/esm/precompile.js");
rmSync("dist/esm", { recursive: true });
const { files, fixtures, fixtureFiles } = precompileResponses();
writeFileSync(PRECOMPILED_FILE, JSON.stringify(files));
writeFileSync("dist/scenario.schema.json", JSON.stringify(scenarioJsonSchema(), null, 2));

const all = Object.values(files).flat();
// The longer answers would be a tenth of the browser build, so there their text loads on first use.
const long = all.filter(({ definition }) => definition.steps.length === 1 && definition.steps[0].text?.length > 1500);
const listings = long.map(({ name, definition: { description, example, when } }) => ({
  name,
  description,
  example,
  when,
}));

const DATA = new Map([
  ["\0agui-mock:scenarios", { scenarios: all.filter((one) => !long.includes(one)), long: listings, fixtures }],
  ["\0agui-mock:long-answers", Object.fromEntries(long.map(({ name, definition }) => [name, definition]))],
  ["\0agui-mock:fixture-files", fixtureFiles],
]);
/** These are bundled apart, because as chunks they would move the code that they share into the main file. */
const ON_FIRST_USE = {
  "./fixtures.js": { name: "browser-fixtures", input: "src/browser/fixtures.ts" },
  "./long-answers.js": { name: "browser-long-answers", input: "src/browser/long-answers.ts" },
  "../arguments/index.js": { name: "browser-arguments", input: "src/core/arguments/index.ts" },
};
/** Puts responses/ inside the browser build. */
const responses = {
  name: "responses",
  resolveId(id) {
    if (id in ON_FIRST_USE) return { id: `./${ON_FIRST_USE[id].name}.js`, external: true };
    return DATA.has(`\0${id}`) ? `\0${id}` : null;
  },
  load: (id) => (DATA.has(id) ? `export default ${JSON.stringify(DATA.get(id))}` : null),
};
const forBrowser = (input, name, format) => ({
  input,
  platform: "browser",
  plugins: [responses],
  output: { file: `dist/${format}/${name}.js`, format, minify: true, dynamicImportInCjs: false },
});

const bundles = await Promise.all([
  ...["esm", "cjs"].flatMap((format) => [
    build(forNode(format)),
    build(forBrowser("src/browser/index.ts", "browser", format)),
    ...Object.values(ON_FIRST_USE).map(({ input, name }) => build(forBrowser(input, name, format))),
  ]),
]);
writeNotices([...bundles, ...(await buildConsole())], "dist/THIRD-PARTY-NOTICES.txt");

writeTypes();
writeFileSync("dist/cjs/package.json", '{ "type": "commonjs" }\n');
