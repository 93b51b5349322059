// Imported before any schema is made: zod would otherwise try `eval`, which the page's policy reports as a violation.
import { config } from "zod";

config({ jitless: true });
