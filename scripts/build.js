// Makes dist/. It is bundled because a few files load far quicker than the hundreds in zod and yaml.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "rolldown";
import { writeNotices } from "./notices.js";

/** Installed as dependencies and not bundled, so that their security fixes reach users without a release of ours. */
const EXTERNAL = process.env.NOEXT ? ["@playwright/test"] : ["express", "cors", "@playwright/test"];
const LIBRARY = { index: "src/index.ts", playwright: "src/playwright.ts" };

/** Puts the bundled scenarios inside the browser build. */
const responses = {
  name: "responses",
  resolveId: (id) => (id === "agui-mock:responses" ? `\0${id}` : null),
  load(id) {
    if (id !== "\0agui-mock:responses") return null;
    const names = readdirSync("responses", { withFileTypes: true }).filter((entry) => entry.isFile());
    const files = names.map(({ name }) => [name, readFileSync(`responses/${name}`, "utf8")]);
    return `export default ${JSON.stringify(Object.fromEntries(files))}`;
  },
};

const forNode = (input, format) => ({
  input,
  platform: "node",
  external: EXTERNAL,
  output: { dir: `dist/${format}`, format },
});
const forBrowser = (format) => ({
  input: { browser: "src/browser/index.ts" },
  platform: "browser",
  plugins: [responses],
  output: { dir: `dist/${format}`, format, minify: true, chunkFileNames: "browser-[name].js" },
});

rmSync("dist", { recursive: true, force: true });
const bundles = await Promise.all([
  build(forNode({ ...LIBRARY, cli: "src/cli/main.ts", "json-schema": "src/core/scenario/json-schema.ts" }, "esm")),
  build(forNode(LIBRARY, "cjs")),
  build(forBrowser("esm")),
  build(forBrowser("cjs")),
]);
writeNotices(bundles, "dist/THIRD-PARTY-NOTICES.txt");

const { scenarioJsonSchema } = await import("../dist/esm/json-schema.js");
writeFileSync("dist/scenario.schema.json", JSON.stringify(scenarioJsonSchema(), null, 2));
rmSync("dist/esm/json-schema.js");

const declarations = ["-p", ".", "--declaration", "--emitDeclarationOnly", "--outDir", "dist/esm/types"];
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...declarations], { stdio: "inherit" });
cpSync("dist/esm/types", "dist/cjs/types", { recursive: true });
writeFileSync("dist/cjs/package.json", '{ "type": "commonjs" }\n');
