/** Something wrong with a file. An error keeps the file from loading; a warning does not. */
export interface Problem {
  severity: "error" | "warning";
  file: string;
  line: number;
  column: number;
  message: string;
}

export function formatProblem({ severity, file, line, column, message }: Problem): string {
  return `${file}:${line}:${column}  ${severity === "warning" ? "warning: " : ""}${message}`;
}

/** An error about a file as a whole. */
export function fileError(file: string, message: string): Problem {
  return { severity: "error", file, line: 1, column: 1, message };
}

export function isError(problem: Problem): boolean {
  return problem.severity === "error";
}
