import { existsSync } from "node:fs";
import { resolve } from "node:path";
import express from "express";
import { fields } from "./core/data/validation.js";
import { checkOptions } from "./core/engine/options.js";
import { CONTROL_PATH, isControl } from "./core/engine/router.js";
import { load, NODE_OPTIONS } from "./library/load.js";
import { type Middleware, type MiddlewareOptions, middlewareFor, withoutBase } from "./library/middleware.js";
import { controlRoutes } from "./server/control.js";
import { splitUrl } from "./server/http/stream.js";

/** As much of Vite's dev and preview servers as the plugin uses, so that its types need no version of Vite. */
interface ViteServer {
  middlewares: { use(middleware: Middleware): unknown; stack: { route: string; handle: unknown }[] };
  httpServer: { once(event: "close", listener: () => void): unknown } | null;
  config: { root: string; base: string } & Record<"server" | "preview", { allowedHosts?: string[] | true }>;
}

interface VitePlugin {
  name: string;
  apply: "serve";
  configureServer(server: ViteServer): void;
  configurePreviewServer(server: ViteServer): void;
}

/** A relative folder is looked for in the working folder, and then in Vite's `root`. */
function foldersIn(root: string, { responses }: MiddlewareOptions): MiddlewareOptions["responses"] {
  const inRoot = (folder: string): string =>
    !existsSync(folder) && existsSync(resolve(root, folder)) ? resolve(root, folder) : folder;
  if (responses === undefined) return inRoot("responses") === "responses" ? undefined : inRoot("responses");
  return [responses].flat().map((folder) => (typeof folder === "string" ? inRoot(folder) : folder));
}

function install(
  options: MiddlewareOptions,
  { middlewares, httpServer, config }: ViteServer,
  mode: "server" | "preview",
): void {
  const mock = load({ ...options, responses: foldersIn(config.root, options) });
  const allowed = { ...mock.allowed, hosts: config[mode].allowedHosts ?? [] };
  const base = config.base.replace(/\/$/, "");
  const controls = express()
    .disable("x-powered-by")
    .disable("etag")
    .use([CONTROL_PATH, base + CONTROL_PATH], controlRoutes(mock, allowed));
  const routes = middlewareFor(mock, allowed, base);
  // Express changes the requests that it handles, so it is given only the mock's own.
  const handle: Middleware = (request, response, next) => {
    const { path } = splitUrl(request.url ?? "/");
    if (isControl(path) || isControl(withoutBase(path, base))) controls(request, response);
    else routes(request, response, next);
  };
  middlewares.use(handle);
  // Vite would answer a preflight before any plugin, and without allowing credentials.
  const preflight: Middleware = (request, response, next) =>
    request.method === "OPTIONS" ? handle(request, response, next) : next();
  middlewares.stack.unshift({ route: "", handle: preflight });
  httpServer?.once("close", mock.close);
}

/** The mock inside Vite's dev and preview servers, with the console at `/__mock/`. A build gets nothing from it. */
export function aguiMock(options: MiddlewareOptions = {}): VitePlugin {
  checkOptions(fields(NODE_OPTIONS), options);
  return {
    name: "agui-mock",
    apply: "serve",
    configureServer: (server) => install(options, server, "server"),
    configurePreviewServer: (server) => install(options, server, "preview"),
  };
}
