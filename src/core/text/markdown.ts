// Writes Markdown and Mermaid, in which users' text stays text.

/** One line, in which nothing is read as Markdown or HTML. */
export function plain(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[\\`*_<>[\]&|#~$!]|^[-+=]|(?<=^\d+)[.)]|:(?=\/\/)/g, "\\$&");
}

/** A code span, also for a table's cell. Text that could end the span or the cell is written without one. */
export function code(text: string): string {
  return /^[^`|\r\n]+$/.test(text) ? `\`${text}\`` : plain(text);
}

/** The fence is longer than any that the text holds. */
export function fenced(language: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Empty without rows. The cells must be Markdown already. */
export function table(head: string[], rows: string[][]): string {
  const lines = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return rows.length > 0 ? lines.join("\n") : "";
}

export const bullets = (items: string[]): string => items.map((item) => `- ${item}`).join("\n");

const LONGEST_LABEL = 70;

/** A message in a sequence diagram. Mermaid reads `#35;` as a character, and nothing else here as its own syntax. */
export function label(text: string): string {
  const characters = [...text.replace(/\s+/g, " ").trim()];
  const short = characters.slice(0, LONGEST_LABEL).join("") + (characters.length > LONGEST_LABEL ? "..." : "");
  return short.replace(/[^\p{L}\p{N} .,?!'_]/gu, (character) => `#${character.codePointAt(0)};`);
}
