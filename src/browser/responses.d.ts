// The build makes these modules from responses/.

declare module "agui-mock:scenarios" {
  type Scenario = import("../core/scenarios/scenario.js").Scenario;
  const bundled: {
    scenarios: import("../core/loading/precompiled.js").Precompiled[];
    /** What picks each long answer. Its text is in the next module. */
    long: Pick<Scenario, "name" | "description" | "example" | "when">[];
    fixtures: string[];
  };
  export default bundled;
}

declare module "agui-mock:long-answers" {
  const definitions: Record<string, import("../core/scenarios/schema.js").CheckedDefinition>;
  export default definitions;
}

declare module "agui-mock:fixture-files" {
  /** Texts by their path under ui/. */
  const files: Record<string, string>;
  export default files;
}
