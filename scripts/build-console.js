import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "rolldown";

const bundle = (input) =>
  build({ input, platform: "browser", write: false, output: { minify: true, codeSplitting: false } });
const read = (name) => readFileSync(`src/console/${name}`, "utf8").replaceAll("\r", "");

/** Writes the console as one page, with the host of MCP Apps apart because it is large. Returns the bundles. */
export async function buildConsole() {
  const bundles = await Promise.all([bundle("src/console/main.tsx"), bundle("src/console/fixtures/app-host.ts")]);
  const [main, appHost] = bundles.map(({ output }) => output[0].code);
  const style = readdirSync("src/console/styles")
    .sort()
    .map((name) => read(`styles/${name}`))
    .join("");
  // The HTML parser acts on these even inside a script's strings.
  const script = main.replace(/<(?=!--|\/?script)/gi, "\\x3C");
  const page = read("index.html").replace(
    "</head>",
    () => `<style>${style}</style><script type="module">${script}</script></head>`,
  );
  mkdirSync("dist/console", { recursive: true });
  writeFileSync("dist/console/index.html", page);
  writeFileSync("dist/console/app-host.js", appHost);
  return bundles;
}
