import { HttpAgent } from "@ag-ui/client";
import type { Meta } from "@storybook/react-vite";
import { HttpResponse, http } from "msw";
import { mswLoader } from "msw-storybook-addon/csf3";
import * as stories from "./fetch.stories";
import { mockFor } from "./mock";

// For a component whose `fetch` you cannot replace: the agent keeps its real address, and MSW answers it.
export default {
  title: "Through MSW",
  // MSW's handlers belong to a whole page, so on a Docs page each story needs a frame of its own.
  parameters: { docs: { story: { inline: false } } },
  loaders: [mswLoader(), () => ({ agent: new HttpAgent({ url: "https://api.shop.example/agent" }) })],
  beforeEach({ msw, parameters }) {
    const mock = mockFor(parameters.faults);
    msw.use(http.post("*/agent", ({ request }) => mock.fetch(request).catch(() => HttpResponse.error())));
  },
  render: stories.default.render,
} satisfies Meta;

export const Finished = { ...stories.Finished };
export const Waiting = { ...stories.Waiting };
export const MidStream = { ...stories.MidStream };
export const Failed = { ...stories.Failed, name: "Error" };
export const Approval = { ...stories.Approval };
