// Makes dist/. It is bundled because a few files load far quicker than the hundreds in zod and yaml.
import { rmSync, writeFileSync } from "node:fs";
import { build } from "rolldown";
import { buildConsole } from "./build-console.js";
import { writeNotices } from "./notices.js";
import { writeTypes } from "./types.js";

const forNode = (format) => ({
  input: {
    index: "src/index.ts",
    playwright: "src/playwright.ts",
    vite: "src/vite.ts",
    ...(format === "esm" && { cli: "src/cli/main.ts", "read-worker": "src/node/read-worker.ts" }),
  },
  platform: "node",
  // Installed and not bundled, so that their security fixes reach an app without a release of ours.
  external: ["express", "cors", "@playwright/test"],
  // The CommonJS build of jsonc-parser cannot be bundled.
  resolve: { mainFields: ["module", "main"] },
  output: { dir: `dist/${format}`, format, dynamicImportInCjs: false },
});

rmSync("dist", { recursive: true, force: true });

await build({ ...forNode("esm"), input: "scripts/precompile.ts" });
const { precompileResponses, PRECOMPILED_FILE, scenarioJsonSchema } = await import("../dist/esm/precompile.js");
rmSync("dist/esm", { recursive: true });
const { files, fixtures, fixtureFiles } = precompileResponses();
writeFileSync(PRECOMPILED_FILE, JSON.stringify(files));
writeFileSync("dist/scenario.schema.json", JSON.stringify(scenarioJsonSchema(), null, 2));

const DATA = new Map([
  ["\0agui-mock:scenarios", { scenarios: Object.values(files).flat(), fixtures }],
  ["\0agui-mock:fixture-files", fixtureFiles],
]);
/** Puts responses/ inside the browser build. */
const responses = {
  name: "responses",
  resolveId(id) {
    // Bundled apart: as a chunk, it would move the parts of zod that only fixtures use into the main file.
    if (id === "./fixtures.js") return { id: "./browser-fixtures.js", external: true };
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
    build(forBrowser("src/browser/fixtures.ts", "browser-fixtures", format)),
  ]),
]);
writeNotices([...bundles, ...(await buildConsole())], "dist/THIRD-PARTY-NOTICES.txt");

writeTypes();
writeFileSync("dist/cjs/package.json", '{ "type": "commonjs" }\n');
