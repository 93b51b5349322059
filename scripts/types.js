import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

const ALL = "dist/all-types";

/** Writes the declarations that the package's entry points reach, for ESM and for CommonJS. */
export function writeTypes() {
  const flags = ["-p", ".", "--declaration", "--emitDeclarationOnly", "--stripInternal", "--outDir", ALL];
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...flags], { stdio: "inherit" });
  const reached = new Set(["index.d.ts", "playwright.d.ts", "vite.d.ts", join("browser", "index.d.ts")]);
  for (const file of reached) {
    for (const [, path] of readFileSync(join(ALL, file), "utf8").matchAll(/"(\.[^"]*)\.js"/g)) {
      reached.add(join(dirname(file), `${path}.d.ts`));
    }
    for (const format of ["esm", "cjs"]) cpSync(join(ALL, file), join("dist", format, "types", file));
  }
  rmSync(ALL, { recursive: true });
}
