import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { isRecord } from "../../core/data/json.js";
import { Code } from "../widgets/parts.js";
import { type Component, keysOf, type Surface, surfacesOf, valueAt, withValue } from "./surface-model.js";

/** What A2UI sends when a button is pressed. */
export interface UserAction {
  name: string;
  surfaceId: string;
  sourceComponentId: string;
  context: Record<string, unknown>;
  timestamp: string;
}

export type OnAction = (action: UserAction) => void;

/** Components can contain each other, so drawing needs bounds. */
const MOST_COMPONENTS = 1000;
const MOST_DEPTH = 30;

const LAYOUTS = ["Card", "Column", "Row", "List"];
/** The properties that tell most about a component that is only outlined. */
const TELLING = ["label", "text", "name", "description", "url", "value"];

function asText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/** Draws text, layout, buttons and simple fields. Any other component is an outline with its type. */
function SurfaceView({ surface, onAction }: { surface: Surface; onAction?: OnAction }): JSX.Element {
  // What the tester has typed lies over the surface's own data.
  const [edits, setEdits] = useState<Record<string, unknown>>({});
  const data = Object.entries(edits).reduce(
    (all, [keys, value]) => withValue(all, JSON.parse(keys), value),
    surface.data,
  );
  let drawn = 0;

  function draw(id: unknown, base: string[], depth: number): ComponentChildren {
    if (++drawn > MOST_COMPONENTS || depth > MOST_DEPTH) return null;
    const component = surface.components.get(id);
    if (!component) return <small>There is no component {JSON.stringify(id)}.</small>;
    const boundKeys = (value: unknown): string[] | undefined =>
      isRecord(value) && typeof value.path === "string" ? keysOf(value.path, base) : undefined;
    const resolve = (value: unknown): unknown => {
      const keys = boundKeys(value);
      return keys ? valueAt(data, keys) : value;
    };
    const text = (property: string): string => asText(resolve(component[property]));
    const edit = (value: unknown): void => {
      const keys = boundKeys(component.value);
      if (keys) setEdits({ ...edits, [JSON.stringify(keys)]: value });
    };
    const children = childrenOf(component, data, base).map((child) => draw(child.id, child.base, depth + 1));
    const type = String(component.component);

    if (LAYOUTS.includes(type)) return <div data-layout={type}>{children}</div>;
    if (type === "Divider") return <hr />;
    if (type === "Text") return /^h\d$/.test(text("variant")) ? <b>{text("text")}</b> : <span>{text("text")}</span>;
    if (type === "TextField") {
      return (
        <label>
          {text("label")} <input value={text("value")} onInput={({ currentTarget }) => edit(currentTarget.value)} />
        </label>
      );
    }
    if (type === "CheckBox") {
      const checked = resolve(component.value) === true;
      return (
        <label>
          <input type="checkbox" checked={checked} onChange={() => edit(!checked)} /> {text("label")}
        </label>
      );
    }
    if (type === "Button") {
      const event = valueAt(component, ["action", "event"]);
      const press = (): void => {
        const context = Object.entries(Object(valueAt(event, ["context"]))).map(([key, one]) => [key, resolve(one)]);
        onAction?.({
          name: String(valueAt(event, ["name"])),
          surfaceId: surface.id,
          sourceComponentId: String(id),
          context: Object.fromEntries(context),
          timestamp: new Date().toISOString(),
        });
      };
      const style = component.variant === "primary" ? "primary" : undefined;
      return (
        <button type="button" class={style} disabled={!onAction || !event} onClick={press}>
          {children}
        </button>
      );
    }
    return (
      <div class="outline">
        <small>{[type, ...TELLING.map(text)].filter(Boolean).join(" · ")}</small>
        {children}
      </div>
    );
  }

  return (
    <fieldset class="surface">
      <legend>
        A2UI surface <b>{surface.id}</b>
      </legend>
      {draw("root", [], 0)}
      {drawn > MOST_COMPONENTS && <small>Only the first {MOST_COMPONENTS} components are drawn.</small>}
    </fieldset>
  );
}

/** A component's children, each with the keys from which its relative paths start. */
function childrenOf(component: Component, data: unknown, base: string[]): { id: unknown; base: string[] }[] {
  const { child, children, trigger, content, tabs } = component;
  if (isRecord(children)) {
    // This is a template, which is drawn once for each item of a list.
    const keys = keysOf(String(children.path), base);
    const items = valueAt(data, keys);
    return Object.keys(Array.isArray(items) ? items : []).map((at) => ({
      id: children.componentId,
      base: [...keys, at],
    }));
  }
  const inTabs = [tabs].flat().map((tab) => valueAt(tab, ["child"]));
  const ids = [child, children, trigger, content, inTabs].flat().filter((id) => typeof id === "string");
  return ids.map((id) => ({ id, base }));
}

/** The A2UI surfaces that a list of operations makes. If it makes none, the list itself is shown. */
export function Surfaces({ operations, onAction }: { operations: unknown; onAction?: OnAction }): JSX.Element {
  const surfaces = surfacesOf(operations);
  if (surfaces.length === 0) return <Code value={{ a2ui_operations: operations ?? null }} />;
  return (
    <>
      {surfaces.map((surface) => (
        <SurfaceView key={surface.id} surface={surface} onAction={onAction} />
      ))}
    </>
  );
}
