import type { IRouter, Request, RequestHandler } from "express";
import { pageOf } from "../../core/fixtures/call.js";
import type { CurrentFixtures } from "../../core/fixtures/read.js";
import { BadArguments } from "../../core/fixtures/resource.js";
import { unknownTool } from "../../core/fixtures/tools.js";
import { HttpError } from "../../core/routes/http.js";
import { show } from "../../core/text/messages.js";

// The sandbox gives the page an opaque origin, so it cannot reach the journal or the control routes.
const PAGE_HEADERS = {
  "Content-Security-Policy": "sandbox allow-scripts allow-forms",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-cache",
};

function argumentsOf({ query: { args } }: Request): unknown {
  try {
    return args === undefined ? undefined : JSON.parse(String(args));
  } catch {
    throw new BadArguments(`args must be JSON, such as ?args={"title":"Hello"}, but is ${show(args)}.`);
  }
}

/** Adds `GET /tools`, and each fixture at `/ui/<name>`. They answer their own errors, since stdio serves them alone. */
export function addFixturePages<App extends IRouter>(
  app: App,
  fixtures: CurrentFixtures,
  ...before: RequestHandler[]
): App {
  return app
    .get("/tools", ...before, async (_request, response) => {
      response.json({
        tools: [...(await fixtures()).values()].map(({ name, description }) => ({ name, description })),
      });
    })
    .get("/ui/:name", ...before, async (request, response) => {
      const current = await fixtures();
      const fixture = current.get(String(request.params.name));
      const refuse = ({ reply }: HttpError): void =>
        void response.status(reply.status).set(reply.headers).send(reply.body);
      if (!fixture)
        return refuse(new HttpError(404, "unknown_fixture", unknownTool(String(request.params.name), current)));
      try {
        const { type, body } = pageOf(fixture, argumentsOf(request), "hosted" in request.query);
        response.set(PAGE_HEADERS).type(type).send(body);
      } catch (error) {
        if (!(error instanceof BadArguments)) throw error;
        refuse(new HttpError(400, "bad_arguments", error.message));
      }
    });
}
