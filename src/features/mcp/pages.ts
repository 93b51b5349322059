import { type Request, Router } from "express";
import { show } from "../../core/data/validation.js";
import { pageOf } from "../../core/fixtures/call.js";
import { unknownTool } from "../../core/fixtures/listing.js";
import type { CurrentFixtures } from "../../core/fixtures/read.js";
import { BadArguments } from "../../core/fixtures/resource.js";
import { HttpError } from "../../core/routes/http.js";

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

/** `GET /tools`, and each fixture at `/ui/<name>`. It answers its own refusals, since stdio serves it alone. */
export function fixturePages(fixtures: CurrentFixtures): Router {
  return Router()
    .get("/tools", async (_request, response) => {
      response.json({
        tools: [...(await fixtures()).values()].map(({ name, description }) => ({ name, description })),
      });
    })
    .get("/ui/:name", async (request, response) => {
      const current = await fixtures();
      const fixture = current.get(request.params.name);
      const refuse = (refusal: HttpError): void => void response.status(refusal.status).json(refusal);
      if (!fixture) return refuse(new HttpError(404, "unknown_fixture", unknownTool(request.params.name, current)));
      try {
        const { type, body } = pageOf(fixture, argumentsOf(request));
        response.set(PAGE_HEADERS).type(type).send(body);
      } catch (error) {
        if (!(error instanceof BadArguments)) throw error;
        refuse(new HttpError(400, "bad_arguments", error.message));
      }
    });
}
