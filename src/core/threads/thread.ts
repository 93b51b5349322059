import type { Message } from "@ag-ui/core";
import type { Credential } from "../credentials/find.js";
import { withDigits } from "../data/exact-json.js";
import type { Seen } from "../request-rules/seen.js";
import type { MockRequest } from "../routes/http.js";

/** Sizes are in characters of JSON. */
export const THREAD_LIMITS = {
  threads: 1000,
  total: 32_000_000,
  /** For each of a thread's messages, its state and its runs. */
  thread: 8_000_000,
  /** For the events of one run, with their deltas joined. */
  run: 4_000_000,
};

/** What a client holds between two runs. */
export interface Contents {
  messages: Message[];
  state: unknown;
  /** Maps the id of a user's message to the name of the scenario that answered it. */
  answeredBy: ReadonlyMap<string, string>;
}

/** A conversation on any route. Its large parts are kept as JSON, so that their size is known. */
export interface Thread extends Pick<Contents, "answeredBy"> {
  readonly id: string;
  agent: string;
  name: string | null;
  archived: boolean;
  createdAt: number;
  updatedAt: number;
  /** The untrusted page that began it. Without one, only trusted callers may use it. */
  owner: string | undefined;
  /** Set for a declared thread that nobody has added to. Every page may read it. */
  isPublic: boolean;
  /** For a declared thread whose turns have not been played yet. */
  play?(): Promise<void>;
  /** Tells apart threads that changed in the same millisecond. */
  order: number;
  seen: Seen;
  /** What its requests brought that must not be read from it. */
  credentials: Credential[];
  messages: string[];
  state: string | undefined;
  /** The events of each run that is over, oldest first. Only a thread that CopilotKit's client can replay has them. */
  runs: string[] | undefined;
  /** The runs that are going. Each can say what the thread would hold if it ended now. */
  readonly going: Set<{ contents(): Contents }>;
  /** What it counts for in the total. */
  size: number;
}

export const toJson = (value: unknown): string => withDigits(JSON.stringify(value));

/** What the runs that are over have left in a thread. The caller gets a copy of its own. */
export function contentsOf(thread: Thread | undefined): Contents {
  return {
    messages: thread?.messages.map((json) => JSON.parse(json)) ?? [],
    state: thread?.state === undefined ? undefined : JSON.parse(thread.state),
    answeredBy: thread?.answeredBy ?? new Map(),
  };
}

/** A trusted caller may use every thread, and an untrusted page only the declared ones and those that it began. */
export function mayUse(
  { untrustedPage }: MockRequest,
  { owner, isPublic }: Pick<Thread, "owner" | "isPublic">,
): boolean {
  return untrustedPage === undefined || untrustedPage === owner || isPublic;
}
