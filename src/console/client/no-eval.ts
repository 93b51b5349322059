// Import this before any schema is made, or zod tries `eval`, which the page's security policy forbids.
import { config } from "zod";

config({ jitless: true });
