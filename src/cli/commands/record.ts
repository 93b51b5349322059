import { accessSync, constants, mkdirSync } from "node:fs";
import { reasonOf, show } from "../../core/text/messages.js";
import { createRecorder } from "../../features/record/recorder.js";
import { createUpstream } from "../../features/upstream/upstream.js";
import { showUrl } from "../../node/http-client.js";
import { type LoadedMock, loadMock } from "../../node/load-mock.js";
import { oneLine } from "../../node/log.js";
import { type CliArgs, Failure, UsageError } from "../command-line/command.js";
import { columns, styled } from "../command-line/terminal.js";
import { mockSettings } from "../settings/index.js";
import { upstreamOf } from "../settings/upstream.js";
import { serve } from "./serve.js";

export async function record(cli: CliArgs): Promise<number> {
  const upstream = upstreamOf(cli);
  if (!upstream) throw new UsageError("Name the real backend: --upstream http://localhost:8000");
  const out = cli.one("out")?.value ?? "responses";

  const load = (): LoadedMock => {
    const settings = mockSettings(cli);
    try {
      mkdirSync(out, { recursive: true });
      accessSync(out, constants.W_OK);
    } catch (error) {
      throw new Failure(
        `Recordings cannot be saved in ${show(out)}: ${reasonOf(error)}. Give another folder with --out.`,
      );
    }
    const recorder = createRecorder({ out, scenarios: () => mock.store.scenarios, log: settings.log });
    const mock: LoadedMock = loadMock({ ...settings, upstream: createUpstream({ ...upstream, record: recorder }) });
    return mock;
  };

  const banner = (url: string): string =>
    [
      "",
      columns([
        ["Point your UI at", url],
        ["Requests go to", oneLine(showUrl(upstream.url))],
        ["Turns are saved in", oneLine(out)],
      ]),
      "",
      styled("dim", "Faults such as #drop work on the real stream. Ctrl-C stops recording."),
    ].join("\n");

  return serve(cli, { load, banner });
}
