import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { Response } from "express";
import { packagePath } from "../../node/files.js";

export function consoleFile(name: string): Promise<string> {
  return readFile(packagePath(`dist/console/${name}`), "utf8");
}

function hashOf(page: string, element: "script" | "style"): string {
  const content = new RegExp(`<${element}[^>]*>([^]*?)</${element}>`).exec(page)?.[1] ?? "";
  return `'sha256-${createHash("sha256").update(content).digest("base64")}'`;
}

/** The page is one file that holds no data. So it needs no guard, and can explain why the guard refuses it. */
export async function sendConsole(response: Response): Promise<void> {
  const page = await consoleFile("index.html");
  const policy = [
    "default-src 'none'",
    `script-src 'self' ${hashOf(page, "script")}`,
    `style-src ${hashOf(page, "style")}`,
    "img-src data:",
    "connect-src 'self'",
    "frame-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  response
    .set({
      "Content-Security-Policy": policy.join("; "),
      "X-Content-Type-Options": "nosniff",
      "Referrer-Policy": "same-origin",
      "Cache-Control": "no-cache",
    })
    .type("html")
    .send(page);
}
