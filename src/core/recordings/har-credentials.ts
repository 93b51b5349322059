import { type Credential, credentialsInBody, credentialsInHeaders, credentialsInQuery } from "../credentials/find.js";
import type { HarEntry } from "./har-entries.js";

/** The credentials in an entry's headers, cookies, address and body. */
export function credentialsIn({ request, response }: HarEntry, body: Record<string, unknown>): Credential[] {
  const cookies = [...request.cookies, ...response.cookies].map(({ name, value }) => ({
    name: "set-cookie",
    value: `${name}=${value}`,
  }));
  const headers = [...request.headers, ...response.headers, ...cookies];
  return [
    ...headers.flatMap(({ name, value }) => credentialsInHeaders({ [name]: value })),
    ...credentialsInQuery(new URLSearchParams(request.url.split("?")[1])),
    ...credentialsInBody(body),
  ];
}
