import type { ComponentChildren, JSX, RefObject } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

/** A reader within this many pixels of the end counts as being at it. */
const NEAR = 24;

/** Keeps a growing box at its end, until the reader scrolls up. */
function useStayAtEnd(box: RefObject<HTMLElement | null>, follows: boolean): void {
  const lastEnd = useRef(0);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const end = element.scrollHeight - element.clientHeight;
    if (follows && element.scrollTop >= lastEnd.current - NEAR) element.scrollTop = end;
    lastEnd.current = end;
  });
}

interface ScrollProps {
  label: string;
  /** Whether the box stays at its end as it grows. */
  follows?: boolean;
  /** When this changes, the box jumps to its end, wherever the reader was. */
  jumpsFor?: string;
  children: ComponentChildren;
}

/** A box that scrolls, by keyboard too. */
export function Scroll(props: ScrollProps): JSX.Element {
  const box = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (props.jumpsFor) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [props.jumpsFor]);
  useStayAtEnd(box, props.follows ?? false);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: without it, Safari cannot scroll the box by keyboard
    <section class="scroll" ref={box} aria-label={props.label} tabIndex={0}>
      {props.children}
    </section>
  );
}

interface ListProps<T> {
  label: string;
  items: T[];
  /** The height of every row, in pixels. */
  height: number;
  /** The index of the chosen item, or -1. */
  chosen: number;
  /** Whether the list stays at its end as it grows. */
  follows?: boolean;
  /** Needed when new items come first, to keep the rows in view where they are. */
  idOf?(item: T): string;
  onChoose(item: NoInfer<T>): void;
  row(item: T): ComponentChildren;
}

/** A list box of any length: only the rows near the view exist. */
export function List<T>({ label, items, height, chosen, follows, idOf, onChoose, row }: ListProps<T>): JSX.Element {
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  useStayAtEnd(box, follows ?? false);
  const firstId = useRef<string | undefined>(undefined);
  useLayoutEffect(() => {
    if (!idOf) return;
    const added = items.findIndex((item) => idOf(item) === firstId.current);
    if (box.current?.scrollTop && added > 0) box.current.scrollTop += added * height;
    firstId.current = items[0] && idOf(items[0]);
  });
  const page = Math.ceil(innerHeight / height);
  const first = Math.max(0, Math.min(Math.floor(top / height), items.length - 1) - page);
  const shown = items.slice(first, first + 3 * page);

  function reveal(index: number): void {
    const element = box.current;
    if (!element || index < 0) return;
    const least = (index + 1) * height - element.clientHeight;
    element.scrollTop = Math.min(Math.max(element.scrollTop, least), index * height);
  }
  // biome-ignore lint/correctness/useExhaustiveDependencies: this runs once, or every new run would scroll the list away from its reader
  useLayoutEffect(() => reveal(chosen), []);

  function onKeyDown(event: KeyboardEvent): void {
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity };
    const step = new Map(Object.entries(steps)).get(event.key);
    if (!step) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(items.length - 1, chosen + step));
    const item = items[index];
    if (item !== undefined) onChoose(item);
    reveal(index);
  }

  return (
    <div
      class="list"
      ref={box}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={chosen >= first && chosen < first + shown.length ? `${id}-${chosen}` : undefined}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}
    >
      <div style={{ height: `${items.length * height}px`, paddingTop: `${first * height}px` }}>
        {shown.map((item, offset) => (
          // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list box has the focus and the keys
          <div
            // biome-ignore lint/suspicious/noArrayIndexKey: a row holds no state
            key={first + offset}
            id={`${id}-${first + offset}`}
            role="option"
            aria-selected={first + offset === chosen}
            aria-posinset={first + offset + 1}
            aria-setsize={items.length}
            style={{ height: `${height}px` }}
            onClick={() => onChoose(item)}
          >
            {row(item)}
          </div>
        ))}
      </div>
    </div>
  );
}
