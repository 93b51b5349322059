import type { JSX } from "preact";
import { isError } from "../core/data/problem.js";
import type { Overview } from "../server/console/data.js";
import { faultsOf } from "./catalogue/next.js";
import type { RequestError } from "./client/api.js";
import { Tags } from "./widgets/parts.js";
import { Scroll } from "./widgets/scroll.js";
import { sendControl } from "./widgets/toast.js";

/** What matters in every view: a lost or refused connection, broken files, and what will change the coming runs. */
export function Notices({ overview, failure }: { overview?: Overview; failure?: RequestError }): JSX.Element {
  const { problems = [], next = {}, standingFaults = [] } = overview ?? {};
  const pending = [...(next.scenario ? [next.scenario] : []), ...faultsOf(next)];
  const isBroken = problems.some(isError);
  return (
    <div class="notices">
      {failure && (
        <div class="notice failed" role="alert">
          <strong>{failure.code ? "The mock refused this page." : "The mock is not answering."}</strong>
          <span>
            {failure.code
              ? failure.message
              : "What you see is from before it stopped. Start it again, and this page reconnects by itself."}
          </span>
        </div>
      )}
      {problems.length > 0 && (
        <details class={`notice ${isBroken ? "failed" : "paused"}`} open={isBroken}>
          <summary>
            <strong>{problems.length === 1 ? "1 problem" : `${problems.length} problems`} in your files.</strong>{" "}
            {isBroken && "The last good version of each, if any, keeps serving."}
          </summary>
          <Scroll label="Problems">
            {problems.map(({ file, line, column, message }) => (
              <p key={`${file}:${line}:${column} ${message}`}>
                <code>{`${file}:${line}:${column}`}</code> {message}
              </p>
            ))}
          </Scroll>
        </details>
      )}
      {standingFaults.length > 0 && (
        <div class="notice paused">
          <strong>Every run gets</strong>
          <Tags names={standingFaults} />
        </div>
      )}
      {pending.length > 0 && !failure && (
        <div class="notice streaming next" role="status">
          <strong>The next run gets</strong>
          <code title={pending.map((name) => `#${name}`).join(" ")}>{pending.map((name) => `#${name}`).join(" ")}</code>
          <button type="button" class="end" onClick={() => sendControl("DELETE", "/__mock/next")}>
            Cancel
          </button>
        </div>
      )}
    </div>
  );
}
