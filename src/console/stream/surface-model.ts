// Reads A2UI's operations into surfaces. They come from any backend, so nothing about their shape is trusted.
import { isRecord } from "../../core/data/json.js";

export type Component = Record<string, unknown>;

export interface Surface {
  id: string;
  components: Map<unknown, Component>;
  data: unknown;
}

/** The keys that lead to a value. A path with no leading slash starts from `base`, which is a list's current item. */
export function keysOf(path: string, base: string[] = []): string[] {
  const keys = path.split("/").filter(Boolean);
  return [...(path.startsWith("/") ? [] : base), ...keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"))];
}

export function valueAt(data: unknown, keys: string[]): unknown {
  return keys.reduce((value, key) => (Object.hasOwn(Object(value), key) ? Object(value)[key] : undefined), data);
}

/** A copy of `data` with one value set. */
export function withValue(data: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const inner = withValue(valueAt(data, [key]), rest, value);
  if (!Array.isArray(data)) return { ...(isRecord(data) ? data : {}), [key]: inner };
  return data.toSpliced(/^\d+$/.test(key) ? Number(key) : data.length, 1, inner);
}

export function surfacesOf(operations: unknown): Surface[] {
  const surfaces = new Map<string, Surface>();
  for (const operation of Array.isArray(operations) ? operations.filter(isRecord) : []) {
    for (const [name, fields] of Object.entries(operation)) {
      if (!isRecord(fields)) continue;
      const id = String(fields.surfaceId);
      if (name === "createSurface") surfaces.set(id, { id, components: new Map(), data: {} });
      if (name === "deleteSurface") surfaces.delete(id);
      const surface = surfaces.get(id);
      if (surface && name === "updateDataModel") {
        surface.data = withValue(surface.data, keysOf(String(fields.path ?? "/")), fields.value);
      }
      if (surface && name === "updateComponents") {
        for (const component of [fields.components].flat().filter(isRecord)) {
          surface.components.set(component.id, component);
        }
      }
    }
  }
  return [...surfaces.values()];
}
