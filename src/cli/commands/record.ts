import { accessSync, constants, mkdirSync } from "node:fs";
import { FIXTURE_SERVER_ID } from "../../core/fixtures/tools.js";
import { reasonOf, show } from "../../core/text/messages.js";
import { createRecorder } from "../../features/record/recorder.js";
import { showUrl } from "../../node/http-client.js";
import { type LoadedMock, loadMock } from "../../node/load-mock.js";
import { oneLine } from "../../node/log.js";
import { type CliArgs, Failure, UsageError } from "../command-line/command.js";
import { columns, styled } from "../command-line/terminal.js";
import { mockSettings } from "../settings/index.js";
import { serverSettings } from "../settings/mcp.js";
import { urlOf } from "./backend.js";
import { serve } from "./serve.js";

export async function record(cli: CliArgs): Promise<number> {
  const address = cli.one("upstream")?.value;
  if (address === undefined) throw new UsageError("Name the real backend: --upstream http://localhost:8000");
  const upstream = urlOf(address, "--upstream");
  const out = cli.one("out")?.value ?? "responses";
  const stopped = new AbortController();

  function load(): LoadedMock {
    const settings = mockSettings(cli);
    try {
      mkdirSync(out, { recursive: true });
      accessSync(out, constants.W_OK);
    } catch (error) {
      throw new Failure(
        `Recordings cannot be saved in ${show(out)}: ${reasonOf(error)}. Give another folder with --out.`,
      );
    }
    const scenarios = () => mock.store.scenarios;
    const ownServers = [FIXTURE_SERVER_ID, ...(serverSettings(cli) ?? []).map(({ name = "default" }) => name)];
    const recorder = createRecorder({
      upstream,
      out,
      scenarios,
      ownServers,
      log: settings.log,
      signal: stopped.signal,
    });
    const mock: LoadedMock = loadMock({ ...settings, responders: [recorder], hidingFor: recorder.hidingFor });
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
    return await serve(cli, { load, banner });
  } finally {
    stopped.abort();
  }
}
