/** The keys that lead to a field. */
export type Path = readonly PropertyKey[];

/** Something wrong with a file, a value or a stream, with as much of its place as is known. */
export interface Problem {
  /** An error keeps a file from loading and fails a check. A warning does neither. */
  severity: "error" | "warning";
  /** Says what is wrong and how to fix it. */
  message: string;
  /** The protocol rule that is broken. */
  rule?: string;
  file?: string;
  line?: number;
  column?: number;
  path?: Path;
  /** Which event of a stream, from 1. */
  event?: number;
  /** How often it was met, if more than once. Its place is the first. */
  count?: number;
}

export function formatProblem({ severity, file, line, column, message }: Problem): string {
  return `${file}:${line}:${column}  ${severity === "warning" ? "warning: " : ""}${message}`;
}

/** An error about a file as a whole. */
export function fileError(file: string, message: string): Problem {
  return { severity: "error", file, line: 1, column: 1, message };
}

/** An error at an offset in a file's text. */
export function errorAt(file: string, text: string, offset: number, message: string): Problem {
  const lines = text.slice(0, offset).split("\n");
  return { ...fileError(file, message), line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

export function fieldError(path: Path, message: string): Problem {
  return { severity: "error", path, message };
}

export function warning(problem: Problem): Problem {
  return { ...problem, severity: "warning" };
}

export function isError(problem: Problem): boolean {
  return problem.severity === "error";
}
