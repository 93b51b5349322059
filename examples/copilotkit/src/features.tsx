import { useComponent, useConfigureSuggestions } from "@copilotkit/react-core/v2";
import { z } from "zod";

/** Declares a component that the agent may show, and asks for suggestions after each answer. */
export function Features() {
  useComponent({
    name: "showMap",
    description: "Shows a city on a map.",
    parameters: z.object({ city: z.string(), zoom: z.number().int().min(1).max(20) }),
    render: ({ city, zoom }) => (
      <figure className="choice" aria-label="Map">
        {city}, at zoom {zoom}
      </figure>
    ),
  });
  useConfigureSuggestions({ instructions: "Suggest what to ask next." });
  return null;
}
