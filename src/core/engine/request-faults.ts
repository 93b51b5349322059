// The faults that a request asks for outside its prompt, and which of them strike.
import { type Fault, requireFaults, struckFaults } from "../faults/parse.js";
import { HttpError, type MockRequest } from "../routes/http.js";
import { seededRandom } from "../text/ids.js";

/** Faults that were not typed in the chat. A mistake in them is a 400. */
export function requestFaults(written: string | string[], where: string, earlier: Fault[] = []): Fault[] {
  return requireFaults(written, (message) => new HttpError(400, "invalid_fault", `${where}: ${message}`), earlier);
}

/** The faults that a request asks for by header or query. */
export function faultsIn({ headers, query }: MockRequest): Fault[] {
  return requestFaults(
    query.getAll("faults"),
    "?faults",
    requestFaults(headers["x-mock-faults"] ?? [], "X-Mock-Faults"),
  );
}

/** Settles each chance. Under a seed, the same request always draws the same. */
export function drawFaults(faults: Fault[], { path, body }: MockRequest, seed: number | undefined): Fault[] {
  return struckFaults(faults, ({ text }) =>
    (seed === undefined ? Math.random : seededRandom(`${seed} ${text} ${path} ${body}`))(),
  );
}
