import type * as z from "zod";
import type { A2uiStep } from "./a2ui.js";
import type { AskStep } from "./ask.js";
import type { Condition } from "./conditions.js";
import type { ErrorStep, InterruptStep } from "./endings.js";
import type { HttpStep } from "./http.js";
import type { McpStep } from "./mcp.js";
import type { CustomStep, EventStep, MessagesStep, WaitStep } from "./plain.js";
import type { ActivityStep, PatchStep, StateStep } from "./state.js";
import type { ReasoningStep, TextStep } from "./text.js";
import type { ToolStep, ToolsStep } from "./tool.js";
import type { UiStep } from "./ui.js";

// Steps that hold steps are spelled out, because a recursive type cannot be inferred from its schema.
export type NamedStep = { step: string; steps?: Step[] };
export type SubagentStep = { subagent: string; description?: string; steps: Step[] };
export type IfStep = { if: Condition; then?: Step[]; else?: Step[] };

/** One thing that a scenario does. */
export type Step =
  | NamedStep
  | SubagentStep
  | IfStep
  | z.output<
      | typeof TextStep
      | typeof ReasoningStep
      | typeof ToolStep
      | typeof ToolsStep
      | typeof InterruptStep
      | typeof StateStep
      | typeof PatchStep
      | typeof ActivityStep
      | typeof MessagesStep
      | typeof CustomStep
      | typeof UiStep
      | typeof McpStep
      | typeof AskStep
      | typeof A2uiStep
      | typeof HttpStep
      | typeof WaitStep
      | typeof ErrorStep
      | typeof EventStep
    >;
