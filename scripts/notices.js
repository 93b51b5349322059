import { readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";

/** Writes the licence of every package that has code in the bundles. */
export function writeNotices(bundles, file) {
  const ids = bundles.flatMap(({ output }) => output.flatMap((chunk) => chunk.moduleIds ?? []));
  const roots = ids.flatMap((id) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(id.replaceAll("\\", "/"))?.[0] ?? []);
  // The MCP packages have others built in, which only their region comments name.
  const builtIn = ids
    .filter((id) => id.includes("@modelcontextprotocol"))
    .flatMap((id) => [...readFileSync(id, "utf8").matchAll(/#region .*\/node_modules\/((?:@[^/]+\/)?[^/]+)\//g)])
    .map(([, name]) => realpathSync(`node_modules/${name}`).replaceAll("\\", "/"));
  const notices = [...new Set([...roots, ...builtIn])].sort().map((root) => {
    const { name, version, license } = JSON.parse(readFileSync(`${root}/package.json`, "utf8"));
    const texts = readdirSync(root).filter((entry) => /^(licen[cs]e|notice)/i.test(entry));
    return [`${name} ${version} (${license})`, ...texts.map((entry) => readFileSync(`${root}/${entry}`, "utf8"))].join(
      "\n\n",
    );
  });
  writeFileSync(file, ["These packages are bundled into this one.", ...notices].join(`\n\n${"-".repeat(80)}\n\n`));
}
