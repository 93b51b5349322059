import express from "express";
import { fields } from "./core/data/validation.js";
import { checkOptions } from "./core/engine/options.js";
import { CONTROL_PATH, isControl } from "./core/engine/router.js";
import { load, NODE_OPTIONS } from "./library/load.js";
import { type Middleware, type MiddlewareOptions, middlewareFor } from "./library/middleware.js";
import { controlRoutes } from "./server/control.js";
import { splitUrl } from "./server/http/stream.js";

/** As much of Vite's dev and preview servers as the plugin uses, so that its types need no version of Vite. */
interface ViteServer {
  middlewares: { use(middleware: Middleware): unknown };
  httpServer: { once(event: "close", listener: () => void): unknown } | null;
  config: { server: { allowedHosts?: string[] | true } };
}

interface VitePlugin {
  name: string;
  apply: "serve";
  configureServer(server: ViteServer): void;
  configurePreviewServer(server: ViteServer): void;
}

/** The mock inside Vite's dev and preview servers, with the console at `/__mock/`. A build gets nothing from it. */
export function aguiMock(options: MiddlewareOptions = {}): VitePlugin {
  checkOptions(fields(NODE_OPTIONS), options);
  const install = ({ middlewares, httpServer, config }: ViteServer): void => {
    const mock = load(options);
    const { allowedHosts } = config.server;
    const allowed = { origins: [], hosts: Array.isArray(allowedHosts) ? allowedHosts : [] };
    const controls = express().disable("x-powered-by").disable("etag").use(CONTROL_PATH, controlRoutes(mock, allowed));
    const routes = middlewareFor(mock, allowed);
    // Express changes the requests that it handles, so it is given only the mock's own.
    middlewares.use((request, response, next) =>
      isControl(splitUrl(request.url ?? "/").path) ? controls(request, response) : routes(request, response, next),
    );
    httpServer?.once("close", mock.close);
  };
  return { name: "agui-mock", apply: "serve", configureServer: install, configurePreviewServer: install };
}
