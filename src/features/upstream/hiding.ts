import { type Credential, credentialsInUrl } from "../../core/credentials/find.js";
import { BackendHiding, type Hiding } from "../../core/credentials/hiding.js";
import type { MockRequest } from "../../core/routes/http.js";

/** A token that has since been renewed still comes back in a thread's history. */
const MOST_REMEMBERED = 30;

/** Gives each request the hiding that its recording, its log lines and its entry in the journal share. */
export function createHidings(upstream: URL): (request: MockRequest) => Hiding {
  const hidings = new WeakMap<MockRequest, Hiding>();
  let latest: Hiding | undefined;

  function hidingOf(request: MockRequest): Hiding {
    const remembered: Credential[] = latest?.credentials.slice(-MOST_REMEMBERED) ?? [];
    latest = new BackendHiding(request, [...remembered, ...credentialsInUrl(upstream)]);
    return latest;
  }

  return (request) => {
    const hiding = hidings.get(request) ?? hidingOf(request);
    hidings.set(request, hiding);
    return hiding;
  };
}
