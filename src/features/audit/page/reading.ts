export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Where an element is. The rectangle is its part in view, which is empty if it is scrolled away. */
export interface Spot extends Rect {
  selector: string;
  /** Whether a reader would have to scroll up to see it. */
  isAbove: boolean;
}

/** One thing that a user could notice. */
export interface Item {
  /** `spoken` is text for screen readers only, `motion` is an endless animation, and `paint` is a set of colours. */
  kind: "text" | "spoken" | "icon" | "motion" | "paint";
  value: string;
  /** Its colour and size. For a motion, its element's tag and classes. */
  style: string;
  /** Its place in the document's tree, with its style. */
  slot: string;
  /** Whether it is in an alert or another live region. */
  live: boolean;
  /** Whether it is in an `h1`. */
  heading: boolean;
  /** Whether it is in the page's header or navigation. */
  aside?: boolean;
  /** Whether it stays in place when the page scrolls, as a toast does. */
  floating?: boolean;
  /** A paint has none. */
  spot?: Spot | undefined;
}

export interface Control {
  /** Its index in `PageState.elements`. */
  id: number;
  rect: Rect;
  spot: Spot;
  name: string;
  enabled: boolean;
}

/** Something to type into. */
export interface Box extends Control {
  tag: string;
  value: string;
  /** Whether it is marked as a search, or is in the page's header or navigation. */
  aside: boolean;
  inDialog: boolean;
  /** How many text fields its form has. */
  fields: number | undefined;
  /** Whether its form has a password field. */
  isByPassword: boolean;
}

export interface Button extends Control {
  /** The geometry or the address of its pictures. */
  icon: string;
  /** Whether it stays in place when the page scrolls. */
  floating: boolean;
  /** Whether it says that it opens something. */
  opens: boolean;
  submits: boolean;
}

/** What one frame shows at one moment. */
export interface Reading {
  text: string;
  items: Item[];
  boxes: Box[];
  buttons: Button[];
  hasPassword: boolean;
  hasModal: boolean;
}

/** What the audit keeps in a frame between its calls. */
export interface PageState {
  elements: WeakRef<Element>[];
  ids: WeakMap<Element, number>;
  /** What was on show while the audit was too busy to look. */
  missed: Item[][];
  lastRead: number;
  reader?: ReturnType<typeof setInterval>;
  longestFreeze: number;
}
