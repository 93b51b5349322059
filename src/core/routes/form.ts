import type { MockRequest } from "./http.js";

/** Named values as Express gives them: a name that comes more than once has a list. */
export function byName<Value>(pairs: Iterable<[string, Value]>): Record<string, Value | Value[]> {
  const lists = new Map<string, Value[]>();
  for (const [name, value] of pairs) if (!lists.get(name)?.push(value)) lists.set(name, [value]);
  return Object.fromEntries([...lists].map(([name, list]) => [name, list.length === 1 ? (list[0] as Value) : list]));
}

export function isForm({ headers, body }: MockRequest): boolean {
  const type = String(headers["content-type"]);
  // curl labels JSON as a form.
  return /^multipart\/form-data/i.test(type) || (/x-www-form-urlencoded/i.test(type) && !/^\s*[{[]/.test(body));
}

/** A form's fields, or undefined if it cannot be read. A file gives its name, type and size. */
export async function readForm({ headers }: MockRequest, bytes: Uint8Array): Promise<MockRequest["form"]> {
  const reply = new Response(new Uint8Array(bytes), { headers: { "Content-Type": String(headers["content-type"]) } });
  const form = await reply.formData().catch(() => undefined);
  const fields = [...(form ?? [])].map(([key, value]): [string, unknown] => [
    key,
    typeof value === "string" ? value : { name: value.name, type: value.type, size: value.size },
  ]);
  return form && byName(fields);
}
