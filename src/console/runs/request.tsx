import type { ComponentChildren, JSX } from "preact";
import { parseOrText } from "../../core/data/json.js";
import type { LoggedRequest } from "../../core/engine/request-log.js";
import { UPSTREAM } from "../../core/engine/run.js";
import { useFetched } from "../client/api.js";
import { Code, Empty, Tags } from "../widgets/parts.js";
import { Scroll } from "../widgets/scroll.js";

export function addressOf({ path, query }: { path: string; query?: string }): string {
  return query ? `${path}?${query}` : path;
}

export function Fact({ name, children }: { name: string; children: ComponentChildren }): JSX.Element {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

export function RequestText(props: { line: string; body: unknown; headers: Record<string, string> }): JSX.Element {
  const headers = Object.entries(props.headers).map(([name, value]) => `${name}: ${value}`);
  return (
    <Scroll label="Request">
      <code>{props.line}</code>
      {props.body !== null && props.body !== "" && <Code value={props.body} />}
      <h3>Headers</h3>
      <Code value={headers.join("\n")} />
    </Scroll>
  );
}

/** A stub's call, a request that went to the upstream, or one that the mock refused. */
export function RequestDetail({ id }: { id: string }): JSX.Element {
  const entry = useFetched<LoggedRequest>(`requests/${encodeURIComponent(id)}`);
  if (!entry) return <Empty title="Loading" />;
  const { method, status, error, body, headers, answeredBy, faults = [] } = entry;
  const line = `${method} ${addressOf(entry)}`;
  return (
    <>
      <div class="summary">
        <div class="row">
          <h2 title={line}>{line}</h2>
        </div>
        <dl>
          <Fact name="Status">
            <span class={status < 400 && !error ? "badge finished" : "badge failed"}>{status}</span> {error?.code}
          </Fact>
          {answeredBy && (
            <Fact name="Answered by">{answeredBy === UPSTREAM ? "the upstream" : `the stub ${answeredBy}`}</Fact>
          )}
          {faults.length > 0 && (
            <Fact name="Faults">
              <Tags names={faults} />
            </Fact>
          )}
        </dl>
        {error && (
          <p class="notice failed">
            <strong>The mock refused this request.</strong> <span>{error.message}</span>
          </p>
        )}
      </div>
      {/* Parsing would round a long integer. */}
      <RequestText line={line} body={/\d{16}/.test(body) ? body : parseOrText(body)} headers={headers} />
    </>
  );
}
