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
import { history } from "./history.js";
import { busy, ownThread, reload } from "./mid-answer.js";
import { noCrash } from "./no-crash.js";
import { order } from "./order.js";
import { framing, once, streams } from "./same-answer.js";
import { follows, scroll } from "./scrolling.js";
import { stop } from "./stop.js";
import { ime, responsive } from "./typing.js";
import { followUpCheck, followUpOff, noAnswer } from "./widgets.js";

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
  history,
  ownThread,
  busy,
  order,
  reload,
  followUpCheck,
  followUpOff,
  noAnswer,
  follows,
  remoteImages,
  announced,
  responsive,
];
