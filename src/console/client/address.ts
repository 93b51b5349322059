import { useLayoutEffect, useState } from "preact/hooks";

export const VIEWS = {
  catalogue: "Catalogue",
  try: "Try it",
  runs: "Live runs",
  fixtures: "Fixtures",
  new: "New answer",
};
export type View = keyof typeof VIEWS;

/** Where the console is. This is kept in the URL's fragment, so that a shared prompt never reaches a server's log. */
export interface Address {
  view: View;
  params: URLSearchParams;
}

export function linkTo(view: View, params: Record<string, string> = {}): string {
  const query = String(new URLSearchParams(Object.entries(params).filter(([, value]) => value)));
  return `#${view}${query && `?${query}`}`;
}

function isView(name: string): name is View {
  return Object.hasOwn(VIEWS, name);
}

function current(): Address {
  const [name = "", query] = location.hash.slice(1).split(/\?(.*)/s);
  return { view: isView(name) ? name : "catalogue", params: new URLSearchParams(query) };
}

export function useAddress(): Address {
  const [address, setAddress] = useState(current);
  useLayoutEffect(() => {
    const follow = (): void => setAddress(current());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return address;
}
