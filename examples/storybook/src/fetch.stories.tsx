import { HttpAgent } from "@ag-ui/client";
import type { Meta, StoryObj } from "@storybook/react-vite";
import { Chat } from "./chat";
import { mockFor } from "./mock";

export default {
  title: "Through fetch",
  loaders: ({ parameters }) => ({ agent: new HttpAgent({ url: "/agent", fetch: mockFor(parameters.faults).fetch }) }),
  render: (_, { loaded }) => <Chat agent={loaded.agent} />,
} satisfies Meta;

function asking(prompt: string): StoryObj["play"] {
  return ({ canvas, userEvent }) => userEvent.type(canvas.getByLabelText("Message"), `${prompt}{Enter}`);
}

export const Finished: StoryObj = { play: asking("What are your opening hours?") };
export const Waiting: StoryObj = { ...Finished, parameters: { faults: "pause=RUN_STARTED" } };
export const MidStream: StoryObj = { ...Finished, parameters: { faults: "pause" } };
export const Failed: StoryObj = { name: "Error", play: asking("Show me an error") };
export const Approval: StoryObj = { play: asking("Please cancel my order") };
