// The build makes these two modules from responses/.

declare module "agui-mock:scenarios" {
  const bundled: { scenarios: import("../core/loading/precompiled.js").Precompiled[]; fixtures: string[] };
  export default bundled;
}

declare module "agui-mock:fixture-files" {
  /** Texts by their path under ui/. */
  const files: Record<string, string>;
  export default files;
}
