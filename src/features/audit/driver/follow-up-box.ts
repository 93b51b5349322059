// An answer widget has a search box, and usually a second box for follow-ups, which comes with the answer.
import type { Box } from "../page/reading.js";
import { composerIn, type FindBox, namedBox, send } from "./composer.js";
import { likeliestBoxes } from "./controls.js";
import { elementOf, type InFrame } from "./view.js";
import type { Visit } from "./visit.js";

export function secondBox({ view, opened, site }: Visit): InFrame<Box> | undefined {
  const composer = composerIn(view, site);
  const added = view.boxes.filter(
    (box) =>
      box !== composer &&
      box.enabled &&
      !opened.boxes.some(({ id, frame, enabled }) => enabled && id === box.id && frame === box.frame),
  );
  return likeliestBoxes(view, added).best.at(-1);
}

export const findFollowUpBox: FindBox = async (visit) => {
  if (visit.site.selectors.followUp) return namedBox(visit, visit.site.selectors.followUp);
  const box = secondBox(visit);
  return box && elementOf(box);
};

/** Whether the question then reached the follow-up route. */
export async function followUp(visit: Visit, marker: string, isInComposer: boolean): Promise<boolean> {
  await send(visit, { marker, ...(!isInComposer && { find: findFollowUpBox }) });
  return visit.runs(marker).some(({ route }) => route === "follow-up");
}
