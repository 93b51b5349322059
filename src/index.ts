export type { PausedRun } from "./core/engine/controls.js";
export type { OtherRequest, Run } from "./core/engine/run.js";
export { defineScenario } from "./core/loading/inline.js";
export type { CodeScenario, ScenarioDefinition as Scenario } from "./core/scenarios/schema.js";
export type { ScenarioValues } from "./core/steps/values.js";
export { type MiddlewareOptions, type MockMiddleware, mockMiddleware } from "./library/middleware.js";
export { type Mock, type StartOptions, startMock } from "./library/start.js";
