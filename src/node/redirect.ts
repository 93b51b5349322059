import type { BrowserContext, Page } from "@playwright/test";
import type { Address, Router } from "../core/engine/router.js";
import { freshIds } from "../core/text/ids.js";

export interface PageRouter extends Pick<Router, "claims"> {
  /** A page that a test has opened may use recordings, wherever it comes from. */
  trust(origin: string): void;
}

/** As much of XMLHttpRequest as is wrapped, because this code is compiled without the browser's types. */
interface Xhr {
  open(method: string, url: string | URL, ...rest: unknown[]): void;
  setRequestHeader(name: string, value: string): void;
  send(body?: unknown): void;
  abort(): void;
}

/** Runs in the page, where `binding` names the function that asks the router. */
function wrapRequests({ url, binding }: { url: string; binding: string }): void {
  /** The mock's URL for a request that it claims. */
  async function redirected(method: string, address: string, body: string): Promise<string | undefined> {
    const { protocol, origin, pathname: path, search } = new URL(address);
    if (!protocol.startsWith("http") || origin === url) return undefined;
    const ask = Reflect.get(globalThis, binding);
    const isClaimed = await ask({ method: method.toUpperCase(), path, body }, Reflect.get(globalThis, "origin"));
    return isClaimed ? url + path + search : undefined;
  }

  const original = globalThis.fetch;
  globalThis.fetch = async (input, init) => {
    const request = new Request(input, init);
    const { method, headers, signal, credentials } = request;
    const isUpload = headers.get("content-type")?.startsWith("multipart/");
    const target = await redirected(
      method,
      request.url,
      method === "POST" && !isUpload ? await request.clone().text() : "",
    );
    if (!target) return original(request);
    const body = method === "GET" || method === "HEAD" ? undefined : await request.arrayBuffer();
    return original(target, { method, headers, body, signal, credentials });
  };

  const xhr: Xhr = Reflect.get(globalThis, "XMLHttpRequest").prototype;
  const { open, setRequestHeader, send, abort } = xhr;
  const opened = new WeakMap<Xhr, { method: string; address: string; headers: [string, string][] }>();
  xhr.open = function (method, address, ...rest) {
    open.call(this, method, address, ...rest);
    // A synchronous request cannot wait for the router's answer.
    if (rest[0] === false) opened.delete(this);
    else opened.set(this, { method, address: new Request(address).url, headers: [] });
  };
  xhr.setRequestHeader = function (name, value) {
    setRequestHeader.call(this, name, value);
    opened.get(this)?.headers.push([name, value]);
  };
  /** Each request's wait for the router. An abort waits behind it, or the request would be sent after all. */
  const sending = new WeakMap<Xhr, Promise<void>>();
  xhr.send = function (body) {
    const request = opened.get(this);
    if (!request) return send.call(this, body);
    const sent = redirected(request.method, request.address, typeof body === "string" ? body : "").then((target) => {
      sending.delete(this);
      if (opened.get(this) !== request) return;
      if (target) open.call(this, request.method, target);
      for (const [name, value] of target ? request.headers : []) setRequestHeader.call(this, name, value);
      send.call(this, body);
    });
    sending.set(this, sent);
  };
  xhr.abort = function () {
    const request = opened.get(this);
    const sent = sending.get(this);
    if (sent) sent.then(() => opened.get(this) === request && abort.call(this));
    else abort.call(this);
  };
}

/**
 * Sends the requests of a page that the router claims to the mock at `url`. Playwright's own routing would hold the
 * stream back or refuse to send an https: request to an http: mock, and an HTTP redirect would lose Authorization.
 */
export async function redirectToMock(target: BrowserContext | Page, url: string, router: PageRouter): Promise<void> {
  const binding = freshIds("__aguiMockClaims");
  await target.exposeFunction(binding, (address: Address, origin: string) => {
    router.trust(origin);
    return router.claims(address);
  });
  await target.addInitScript(wrapRequests, { url, binding });
}
