import { defineConfig } from "vitest/config";
import root from "../../vitest.config.js";

// Apart from `npm test`, which must pass on a machine without nginx.
export default defineConfig({ test: { ...root.test, include: ["test/replicas/*.check.ts"] } });
