// The shape of a chat completion chunk, with the fields that providers have added to it.
import * as z from "zod";

const Text = z.string().nullish();
const TextPart = z.object({ text: Text });
const Part = z.object({ text: Text, thinking: z.union([Text, z.array(TextPart)]).optional() });

const CallDelta = z.object({
  index: z.number().nullish(),
  id: Text,
  function: z
    .object({
      name: Text,
      arguments: z.union([z.string(), z.looseObject({}).transform((value) => JSON.stringify(value))]).nullish(),
    })
    .nullish(),
  extra_content: z.unknown().optional(),
});

const ThinkingBlock = z.looseObject({ type: Text, thinking: Text, signature: Text });

const joined = (parts: z.output<typeof TextPart>[]): string => parts.map(({ text }) => text ?? "").join("");

const Delta = z
  .object({
    content: z.union([z.string(), z.array(Part)]).nullish(),
    refusal: Text,
    reasoning_content: Text,
    reasoning: Text,
    thinking_blocks: z.array(ThinkingBlock).nullish(),
    tool_calls: z.array(CallDelta).nullish(),
  })
  .transform(({ content, refusal, reasoning, ...rest }) => {
    // Mistral sends a list of parts, and its reasoning is one of them.
    const parts = Array.isArray(content) ? content : [{ text: content }];
    const thoughts = parts.flatMap(({ thinking }) => (Array.isArray(thinking) ? thinking : { text: thinking }));
    return { ...rest, text: joined(parts) || refusal, reasoning: reasoning || joined(thoughts) };
  });

export const Chunk = z.object({
  error: z.unknown().optional(),
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: Text, error: z.unknown().optional() })).nullish(),
});

export type CallDelta = z.output<typeof CallDelta>;
export type ThinkingBlock = z.output<typeof ThinkingBlock>;
export type Delta = z.output<typeof Delta>;
