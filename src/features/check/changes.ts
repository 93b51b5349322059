/** From the mildest to the worst. */
export const SEVERITIES = ["none", "cosmetic", "compatible", "breaking", "architectural"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** One way in which B differs from A. */
export interface Change {
  severity: Exclude<Severity, "none">;
  path: string;
  message: string;
}

export function worstOf(changes: Change[]): Severity {
  return SEVERITIES.findLast((severity) => changes.some((change) => change.severity === severity)) ?? "none";
}

/** Whether a frontend would have to change. */
export function isFailure(severity: Severity): boolean {
  return severity === "breaking" || severity === "architectural";
}
