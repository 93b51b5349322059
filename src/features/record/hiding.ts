import { type Credential, credentialsInUrl } from "../../core/credentials/find.js";
import { HIDDEN } from "../../core/credentials/hidden.js";
import { BackendHiding, type Hiding, hideInText } from "../../core/credentials/hiding.js";
import type { MockRequest } from "../../core/routes/http.js";
import { show } from "../../core/text/messages.js";
import type { Log } from "../../node/log.js";

/** A token that has since been renewed still comes back in a thread's history. */
const MOST_REMEMBERED = 30;

/** Gives each request the hiding that its recording, its log lines and its entry in the journal share. */
export function createHidings(upstream: URL, log: Log): (request: MockRequest) => Hiding {
  const hidings = new WeakMap<MockRequest, Hiding>();
  let latest: Hiding | undefined;

  function hidingOf(request: MockRequest): Hiding {
    const remembered: Credential[] = latest?.credentials.slice(-MOST_REMEMBERED) ?? [];
    latest = new BackendHiding(request, [...remembered, ...credentialsInUrl(upstream)]);
    const logged = new Set<string>();
    latest.onHidden = (source) => {
      if (!logged.has(source)) log("warn", `A credential is kept as ${HIDDEN}: ${show(hideInText(source))}.`);
      logged.add(source);
    };
    return latest;
  }

  return (request) => {
    const hiding = hidings.get(request) ?? hidingOf(request);
    hidings.set(request, hiding);
    return hiding;
  };
}
