// Each function here runs in the page, so it can use nothing from outside its own body.
import type { PageState, Reading } from "./reading.js";

export function stateOfPage(): PageState {
  const key = Symbol.for("agui-mock audit");
  const fresh: PageState = { elements: [], ids: new WeakMap(), missed: [], lastRead: 0, longestFreeze: 0 };
  if (!Reflect.has(window, key)) Reflect.set(window, key, fresh);
  return Reflect.get(window, key);
}

/** The page also reads itself between calls, on the same timers as its toasts, so that none goes by unseen. */
export function readAndKeepReading(state: PageState, read: (state: PageState) => Reading): string {
  state.reader ??= setInterval(() => {
    if (performance.now() - state.lastRead < 250) return;
    if (state.missed.length < 40) state.missed.push(read(state).items);
    state.lastRead = performance.now();
  }, 100);
  const reading = read(state);
  state.lastRead = performance.now();
  // One string crosses to Node many times faster than the objects do.
  return JSON.stringify({ reading, missed: state.missed.splice(0) });
}

/** Stops the reading, which would count as the page's own work, and starts to time the gaps between timers. */
export function timeFreezes(state: PageState): void {
  clearInterval(state.reader);
  let last = performance.now();
  setInterval(() => {
    state.longestFreeze = Math.max(state.longestFreeze, performance.now() - last);
    last = performance.now();
  }, 10);
}

/** It waits for the timer that was held up by the last freeze. */
export function longestFreeze(state: PageState): Promise<number> {
  return new Promise((resolve) => setTimeout(() => resolve(state.longestFreeze), 50));
}

/** By how many pixels a user can scroll the whole page sideways. */
export function sidewaysScroll(): number {
  const { documentElement: root, body, scrollingElement } = document;
  const overflows = [root, body].map((element) => getComputedStyle(element).overflowX);
  const applied = overflows.find((overflow) => overflow !== "visible");
  if (applied === "hidden" || applied === "clip" || !scrollingElement) return 0;
  return scrollingElement.scrollWidth - scrollingElement.clientWidth;
}

/** The nearest element around this one that a wheel would scroll. */
export function scrollerOf(start: Element): Element {
  let element: Element | null = start;
  while (element && element !== document.body) {
    const scrolls = /auto|scroll/.test(getComputedStyle(element).overflowY);
    if (scrolls && element.scrollHeight > element.clientHeight + 100) return element;
    const parent: Node | null = element.assignedSlot ?? element.parentNode;
    element = parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
  }
  return start;
}

/** Whether the element's last line is on the screen, or above it. */
export function endIsInView(start: Element): boolean {
  const { bottom } = start.getBoundingClientRect();
  let limit = innerHeight;
  for (let element = start.parentElement; element && element !== document.body; element = element.parentElement) {
    if (getComputedStyle(element).overflowY !== "visible")
      limit = Math.min(limit, element.getBoundingClientRect().bottom);
  }
  return bottom <= limit + 40;
}

/** In milliseconds: how long this machine takes, just now, to draw a text plainly, one character at a time. */
export function timePlainDrawing(text: string): number {
  const began = performance.now();
  const paragraph = document.body.appendChild(document.createElement("p"));
  for (const character of text) {
    paragraph.textContent += character;
    if (character === " ") paragraph.getBoundingClientRect();
  }
  return performance.now() - began;
}
