/// <reference lib="dom" />
import type { Box, Button, Control, Item, PageState, Reading, Rect, Spot } from "./reading.js";

/** Runs in the page, so it can use nothing from outside its own body. It lists what a user could see there. */
export function readPage({ elements, ids }: PageState): Reading {
  const reading: Reading = { text: "", items: [], boxes: [], buttons: [], hasPassword: false, hasModal: false };
  const clippedAway = new WeakSet<Element>();
  const BUTTON = "button, [role=button], input[type=submit], input[type=button], input[type=image], summary";
  const LIVE = "output, [role~=alert], [role=alertdialog], [role=status], [role=log], [aria-live]:not([aria-live=off])";
  const PAINT = ["color", "background-color", "border-color", "box-shadow", "fill", "opacity", "font-style"];
  const MODAL = ":modal, [aria-modal=true], [role=alertdialog]";
  const OUTSIDE_CHAT = "header, nav, search, [role=search], [role=banner], [role=navigation], [role=searchbox]";

  /** What an element takes over from the elements around it. */
  interface Around {
    slot: string;
    style: string;
    clipped: boolean;
    live: boolean;
    heading: boolean;
    aside: boolean;
    inDialog: boolean;
    floating: boolean;
    inert: boolean;
    pointer: boolean;
    button?: Button;
    element: Element;
    /** What the scrolling elements around it leave in view. */
    window: Rect;
  }

  function within(a: Rect, b: Rect): Rect {
    const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
    return { left, top, right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) };
  }

  function spotOf({ element, window }: Around): Spot {
    const nameOf = ({ localName, id, classList }: Element): string => {
      const own = /^[a-z_-]+$/i.test(id) ? [`#${id}`] : [...classList].map((name) => `.${CSS.escape(name)}`);
      return localName + own.slice(0, 2).join("");
    };
    const parent = element.matches("[id], [class]") ? null : element.closest("[id], [class]");
    const rect = element.getBoundingClientRect();
    const selector = parent ? `${nameOf(parent)} ${nameOf(element)}` : nameOf(element);
    return { ...within(rect, window), selector, isAbove: rect.height > 0 && rect.bottom <= window.top };
  }

  function placeOf(element: Element, around: Around): Control {
    if (!ids.has(element)) ids.set(element, elements.push(new WeakRef(element)) - 1);
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const names = ["aria-label", "title", "placeholder"].map((name) => element.getAttribute(name));
    return {
      id: ids.get(element) ?? 0,
      rect: { left, top, right, bottom },
      spot: spotOf(around),
      name: names.find(Boolean) ?? "",
      enabled: !element.matches(":disabled, [disabled], [aria-disabled=true], [readonly], [contenteditable=false]"),
    };
  }

  function add(kind: Item["kind"], value: string, around: Around): void {
    const { slot, style, live, heading, aside, floating, button } = around;
    const item = { kind, value: value.slice(0, 2000), slot: `${slot} ${style}`, style, live, heading, aside };
    reading.items.push(kind === "paint" ? item : { ...item, floating, spot: spotOf(around) });
    if (button && kind === "text") button.name = `${button.name} ${value}`.trim();
    if (button && kind === "icon") button.icon += value.slice(0, 300);
  }

  function fades(animation: Animation): boolean {
    return (
      animation.effect instanceof KeyframeEffect && animation.effect.getKeyframes().some((key) => "opacity" in key)
    );
  }

  function isHidden(element: Element, style: CSSStyleDeclaration, rect: DOMRect): boolean {
    if (style.display === "contents") return false;
    if (!element.checkVisibility()) return true;
    // A toast that is fading in counts, because a busy machine may never draw it.
    if (style.opacity === "0" && !element.getAnimations().some(fades)) return true;
    const isMoved = style.position !== "static" || style.transform !== "none" || style.translate !== "none";
    const isBeside = rect.right <= 0 || rect.left >= document.documentElement.clientWidth;
    const isBeyond = style.position === "fixed" && (rect.bottom <= 0 || rect.top >= innerHeight);
    return isMoved && rect.width > 0 && rect.height > 0 && (isBeside || isBeyond);
  }

  function isClipped(element: Element, style: CSSStyleDeclaration, rect: DOMRect, around: Around): boolean {
    const holder = style.position === "absolute" && element instanceof HTMLElement ? element.offsetParent : null;
    const escapes = style.position === "fixed" || (holder !== null && !clippedAway.has(holder));
    const clips = style.overflow !== "visible" && style.display !== "contents" && !element.matches("html, body");
    return (around.clipped && !escapes) || (clips && (rect.width <= 1 || rect.height <= 1));
  }

  function boxOf(element: Element, around: Around): Box | undefined {
    const isInput = element instanceof HTMLInputElement && ["text", "search"].includes(element.type);
    const isField = isInput || element instanceof HTMLTextAreaElement;
    const isEditor = element.matches("[contenteditable]:not([contenteditable=false]), [contenteditable][role=textbox]");
    if (!isField && !isEditor) return undefined;
    const place = placeOf(element, around);
    return {
      ...place,
      enabled: place.enabled && !around.inert,
      tag: element.localName,
      value: isField ? element.value : (element.textContent ?? ""),
      aside: around.aside || element.matches("[type=search], [list]"),
      inDialog: around.inDialog,
      isByPassword: element.closest("form, fieldset")?.querySelector("[type=password]") != null,
      fields: element.closest("form")?.querySelectorAll("textarea, input:is([type=text], [type=email], :not([type]))")
        .length,
    };
  }

  function addLooks(element: Element, style: CSSStyleDeclaration, around: Around): void {
    if (element instanceof SVGSVGElement) {
      const shapes = [...element.querySelectorAll("*")].slice(0, 20).map((shape) => {
        const geometry = ["d", "points", "r", "width", "href", "xlink:href"].map((name) => shape.getAttribute(name));
        return `${shape.localName} ${geometry.join("")}`;
      });
      add("icon", shapes.join(" "), around);
    } else if (element instanceof HTMLImageElement) add("icon", element.src, around);
    else if (element.matches("[role=img], canvas"))
      add("icon", placeOf(element, around).name || element.localName, around);
    const mover = { ...around, style: `${element.localName} ${element.getAttribute("class")}` };
    if (element.matches("[role=progressbar], progress")) add("motion", "a progress indicator", mover);
    else if (element instanceof SVGSVGElement && element.querySelector("[repeatCount=indefinite]")) {
      add("motion", "an animation", mover);
    }

    for (const drawn of [style, getComputedStyle(element, "::before"), getComputedStyle(element, "::after")]) {
      if (drawn !== style && (drawn.content === "none" || drawn.display === "none" || drawn.opacity === "0")) continue;
      const words = /^"(.+?)"/.exec(drawn.content)?.[1];
      if (words?.trim()) add("text", words, around);
      const picture = [drawn.backgroundImage, drawn.maskImage, drawn.content].find((value) => value.includes("url("));
      if (picture) add("icon", picture, around);
      if (drawn.animationName !== "none" && drawn.animationIterationCount.includes("infinite")) {
        if (drawn.animationPlayState !== "paused") add("motion", `the animation ${drawn.animationName}`, mover);
      }
      // An animation's colours change by themselves.
      if (drawn.animationName === "none")
        add("paint", PAINT.map((name) => drawn.getPropertyValue(name)).join(), around);
    }
  }

  function childrenOf(element: Element): Node[] {
    if (element instanceof SVGSVGElement) return [...element.querySelectorAll("text")];
    if (element instanceof HTMLDetailsElement && !element.open) return [...element.children];
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return assigned.length > 0 ? assigned : [...(element.shadowRoot ?? element).childNodes];
  }

  function visit(element: Element, outer: Around, index: number): void {
    const style = getComputedStyle(element);
    const rect = element.getBoundingClientRect();
    if (isHidden(element, style, rect)) return;
    const around: Around = {
      slot: `${outer.slot}/${index}`,
      style: `${style.color} ${style.fontSize}`,
      clipped: isClipped(element, style, rect, outer),
      live: outer.live || element.matches(LIVE),
      heading: outer.heading || element.matches("h1"),
      aside: outer.aside || element.matches(OUTSIDE_CHAT),
      inDialog: outer.inDialog || element.matches(MODAL),
      floating: outer.floating || style.position === "fixed",
      inert: outer.inert || element.matches("[inert]"),
      pointer: style.cursor === "pointer",
      button: outer.button,
      element,
      window: style.position === "fixed" ? viewport : outer.window,
    };
    if (around.clipped) clippedAway.add(element);
    const isSeen = !around.clipped && style.visibility === "visible";

    if (isSeen && rect.width > 1 && rect.height > 1) {
      const box = boxOf(element, around);
      if (element.matches(BUTTON) || (around.pointer && !outer.pointer && !outer.button && !box)) {
        if (!element.matches("a[href]:not([href^='#']), label, select, input:not([type=submit], [type=button])")) {
          around.button = {
            ...placeOf(element, around),
            icon: "",
            floating: around.floating,
            opens: element.matches("[aria-expanded=false], [aria-haspopup=dialog], [popovertarget], summary"),
            submits: "form" in element && element.form !== null && "type" in element && element.type === "submit",
          };
          reading.buttons.push(around.button);
        }
      }
      addLooks(element, style, around);
      if (element instanceof HTMLInputElement && around.button) add("text", element.value, around);
      if (element.matches("input[type=password]")) reading.hasPassword = true;
      if (element.matches(MODAL)) reading.hasModal = true;
      if (box) {
        reading.boxes.push(box);
        add("text", element.getAttribute("placeholder") ?? "", around);
        return;
      }
    }

    const gap = /^(inline|contents)/.test(style.display) && element.localName !== "br" ? "" : " ";
    const scrolls = /auto|scroll/.test(style.overflowY) && !element.matches("html, body");
    const inner = scrolls ? { ...around, window: within(rect, around.window) } : around;
    reading.text += gap;
    for (const [position, child] of childrenOf(element).entries()) {
      if (child instanceof Element) visit(child, inner, position);
      if (!(child instanceof Text) || style.visibility !== "visible") continue;
      if (isSeen) reading.text += child.data;
      // The words of a relative time change by themselves.
      if (!child.data.trim() || element.localName === "time") continue;
      if (isSeen || around.live) add(isSeen ? "text" : "spoken", child.data.trim(), around);
    }
    reading.text += gap;
  }

  const none = { clipped: false, live: false, heading: false, aside: false, floating: false, inert: false };
  const viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const element = document.documentElement;
  const outermost = { ...none, inDialog: false, slot: "", style: "", pointer: false, element, window: viewport };
  if (element) visit(element, outermost, 0);
  reading.text = reading.text.replace(/\s+/g, " ").trim();
  return reading;
}
