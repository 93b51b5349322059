// The layers of src/, lowest first. A folder may import only from the rows above its own.
const LAYERS = [
  ["core/text"],
  ["core/data"],
  ["core/protocol"],
  ["core/routes"],
  ["core/stream"],
  ["core/faults"],
  ["core/responders"],
  ["core/steps"],
  ["core/scenarios"],
  ["core/recordings", "core/fixtures"],
  ["core/loading"],
  ["core/engine"],
  ["node"],
  ["features/record", "features/contract", "features/llm", "features/mcp", "features/audit"],
  ["server"],
  ["library", "browser", "console"],
  ["cli"],
];

const inside = (folders) => `^src/(${folders.join("|")})/`;

const direction = LAYERS.flatMap((row, index) =>
  row.map((folder) => ({
    name: `${folder} imports only from the layers before it`,
    severity: "error",
    from: { path: inside([folder]) },
    to: { path: "^src/", pathNot: inside([folder, ...LAYERS.slice(0, index).flat()]) },
  })),
);

export default {
  forbidden: [
    ...direction,
    {
      name: "every folder has a place in LAYERS",
      severity: "error",
      from: { path: "^src/[^/]+/", pathNot: inside(LAYERS.flat()) },
      to: {},
    },
    {
      name: "no two folders import each other",
      severity: "error",
      scope: "folder",
      from: { path: "^src/" },
      to: { circular: true },
    },
    { name: "every import is found", severity: "error", from: {}, to: { couldNotResolve: true } },
  ],
  options: { parser: "swc", includeOnly: "^(src/|\\.)", tsPreCompilationDeps: true },
};
