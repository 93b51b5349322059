export type { PausedRun } from "./core/controls.js";
export { defineScenario } from "./core/inline.js";
export type { Run } from "./core/run.js";
export type { ScenarioDefinition as Scenario } from "./core/scenario/schema.js";
export { type MiddlewareOptions, type MockMiddleware, mockMiddleware } from "./library/middleware.js";
export { type Mock, type StartOptions, startMock } from "./library/start.js";
