import type { Check } from "./check.js";
import { noScript, overflow, remoteImages } from "./content.js";
import {
  announced,
  cutShown,
  dropShown,
  errorShown,
  httpErrorShown,
  keepsQuestion,
  keepsText,
  noRawError,
} from "./errors.js";
import { recovers, settles } from "./going-on.js";
import { noCrash } from "./no-crash.js";
import { ime, responsive, scroll } from "./reading-and-typing.js";
import { framing, once, streams } from "./same-answer.js";
import { stop } from "./stop.js";

/** Help, the docs' table and the report are made from this list. */
export const CHECKS: readonly Check[] = [
  streams,
  errorShown,
  httpErrorShown,
  dropShown,
  cutShown,
  keepsText,
  keepsQuestion,
  noRawError,
  settles,
  recovers,
  stop,
  once,
  framing,
  noCrash,
  noScript,
  scroll,
  ime,
  overflow,
  remoteImages,
  announced,
  responsive,
];
