import { accessSync, constants, mkdirSync } from "node:fs";
import { FIXTURE_SERVER_ID } from "../../core/fixtures/tools.js";
import { reasonOf, show } from "../../core/validation.js";
import { type LoadedMock, loadMock } from "../../server/mock.js";
import { oneLine } from "../../system/log.js";
import { createRecorder } from "../../upstream/recorder.js";
import { showUrl } from "../../upstream/send.js";
import { Failure, type Given, UsageError } from "../command.js";
import { mockSettings } from "../settings/index.js";
import { serverSettings } from "../settings/mcp.js";
import { columns, styled } from "../terminal.js";
import { urlOf } from "./backend.js";
import { serve } from "./serve.js";

export async function record(given: Given): Promise<number> {
  const address = given.one("upstream")?.value;
  if (address === undefined) throw new UsageError("Name the real backend: --upstream http://localhost:8000");
  const upstream = urlOf(address, "--upstream");
  const out = given.one("out")?.value ?? "responses";
  const stopped = new AbortController();

  function load(): LoadedMock {
    const settings = mockSettings(given);
    try {
      mkdirSync(out, { recursive: true });
      accessSync(out, constants.W_OK);
    } catch (error) {
      throw new Failure(
        `Recordings cannot be saved in ${show(out)}: ${reasonOf(error)}. Give another folder with --out.`,
      );
    }
    const library = () => mock.shelf.library;
    const ownServers = [FIXTURE_SERVER_ID, ...(serverSettings(given) ?? []).map(({ name = "default" }) => name)];
    const divert = createRecorder({ upstream, out, library, ownServers, log: settings.log, signal: stopped.signal });
    const mock: LoadedMock = loadMock({ ...settings, divert });
    return mock;
  }

  const banner = (url: string): string =>
    [
      "",
      columns([
        ["Point your UI at", url],
        ["Requests go to", oneLine(showUrl(upstream))],
        ["Turns are saved in", oneLine(out)],
      ]),
      "",
      styled("dim", "Faults such as #drop work on the real stream. Ctrl-C stops recording."),
    ].join("\n");

  try {
    return await serve(given, { load, banner });
  } finally {
    stopped.abort();
  }
}
