import { styleText } from "node:util";

export function print(text = ""): void {
  process.stdout.write(`${text}\n`);
}

export function styled(format: "bold" | "dim" | "red" | "green" | "cyan", text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(format, text) : text;
}

/** Two columns, indented. */
export function columns(rows: (readonly [string, string])[]): string {
  const width = Math.min(30, Math.max(0, ...rows.map(([left]) => left.length)));
  return rows.map(([left, right]) => `  ${styled("cyan", left.padEnd(width))}  ${right}`.trimEnd()).join("\n");
}
