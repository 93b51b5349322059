import { LongInteger, withDigits } from "./exact-json.js";
import { isRecord, parseOrText } from "./json.js";

const PLACEHOLDER = /\{\{\s*([^\s{}|]+)\s*(?:\|([^{}]*))?\}\}/;
const ONLY_PLACEHOLDER = new RegExp(`^${PLACEHOLDER.source}$`);
const PLACEHOLDER_OR_ESCAPE = new RegExp(`(\\\\)?${PLACEHOLDER.source}|(\\\\)\\{\\{`, "g");

/** Which placeholders a kind of file fills, and how it writes their values into text. */
export interface TemplateStyle {
  fills(name: string, value: unknown): boolean;
  print(value: unknown): string;
  /** Stands in for `lookUp`. */
  read?(name: string): unknown;
  /** Whether `{{name | text}}` gives a default. A style that has defaults also reads `\{{` as plain braces. */
  takesDefault?(name: string, written: string): boolean;
  /** Whether something that looks like a placeholder must stay as it is. */
  isQuoted?(written: string): boolean;
  /** Hears of each name that stays as it was written. */
  unfilled?(name: string): void;
}

export function printValue(value: unknown): string {
  return typeof value === "string" ? value : withDigits(JSON.stringify(value));
}

/** The value of a dotted name such as `reply.items.0.id` or `reply.items[0].id`, or undefined. */
export function lookUp(name: string, values: object): unknown {
  let value: unknown = values;
  for (const key of name.replace(/\[(\d+)\]/g, ".$1").split(".")) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    value = Reflect.get(value, key);
  }
  return value;
}

/** What a placeholder stands for, or nothing if it stays as written. */
function resolve(
  [written = "", name = "", fallback]: (string | undefined)[],
  values: object,
  style: TemplateStyle,
): { value: unknown; isDefault?: true } | undefined {
  if (style.isQuoted?.(written) || (fallback !== undefined && !style.takesDefault?.(name, written))) return undefined;
  const value = style.read ? style.read(name) : lookUp(name, values);
  if (fallback !== undefined && (value == null || value === "")) return { value: fallback.trim(), isDefault: true };
  if (style.fills(name, value)) return { value };
  style.unfilled?.(name);
  return undefined;
}

/** Fills in one pass, so that a prompt which holds `{{body}}` stays as it was typed. */
export function fillText(text: string, values: object, style: TemplateStyle): string {
  return text.replace(PLACEHOLDER_OR_ESCAPE, (written: string, slash = "", name?: string, fallback?: string) => {
    const isEscaped = written.startsWith("\\") && style.takesDefault && !style.isQuoted?.(written);
    if (isEscaped) return written.slice(1);
    const found = name === undefined ? undefined : resolve([written, name, fallback], values, style);
    return found ? slash + style.print(found.value) : written;
  });
}

/** The text around a template's placeholders, as it is sent. */
export function literalParts(template: string): string[] {
  const parts = template.split(new RegExp(`(?<!\\\\)${PLACEHOLDER.source}`));
  return parts.filter((_, index) => index % 3 === 0).map((part) => part.replaceAll("\\{{", "{{"));
}

/** The names of the placeholders in every string of a value. */
export function placeholdersIn(value: unknown): string[] {
  const names: string[] = [];
  const style = { fills: () => false, print: String, takesDefault: () => true };
  fillStrings(value, {}, { ...style, read: (name) => void names.push(name) });
  return names;
}

/** Whatever looks like a placeholder or an escape in the strings of a value, as it is written. */
export function writtenPlaceholders(value: unknown): Set<string> {
  const found = new Set<string>();
  mapStrings(value, (text) => {
    for (const [written] of text.matchAll(PLACEHOLDER_OR_ESCAPE)) found.add(written);
  });
  return found;
}

function mapStrings(value: unknown, change: (text: string) => unknown): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isRecord(value) || value instanceof LongInteger) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]));
}

/** A copy with every string filled. Strings stay strings, so the shape holds. */
export function fillStrings<T>(value: T, values: object, style: TemplateStyle): T {
  return mapStrings(value, (text) => fillText(text, values, style)) as T;
}

/** For free-form JSON: a string that is only a placeholder takes the value's own type. An object stays an object. */
export function fillJson(value: Record<string, unknown>, values: object, style: TemplateStyle): Record<string, unknown>;
export function fillJson(value: unknown, values: object, style: TemplateStyle): unknown;
export function fillJson(value: unknown, values: object, style: TemplateStyle): unknown {
  return mapStrings(value, (text) => {
    const only = ONLY_PLACEHOLDER.exec(text);
    if (!only) return fillText(text, values, style);
    const found = resolve(only, values, style);
    if (!found) return text;
    // The value is copied, because a later patch changes the state in place.
    return found.isDefault ? parseOrText(String(found.value)) : mapStrings(found.value, String);
  });
}
