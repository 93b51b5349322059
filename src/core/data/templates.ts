import { isRecord } from "./json.js";

const PLACEHOLDER = /\{\{\s*([^\s{}]+)\s*\}\}/g;
const ONLY_PLACEHOLDER = new RegExp(`^${PLACEHOLDER.source}$`);

/** Which placeholders a kind of file fills, and how it writes their values into text. */
export interface TemplateStyle {
  fills(name: string, value: unknown): boolean;
  print(value: unknown): string;
}

/** A name with no value stays as it was written. */
const USUAL_STYLE: TemplateStyle = {
  fills: (_, value) => value !== undefined,
  print: (value) => (typeof value === "string" ? value : JSON.stringify(value)),
};

/** The usual style, with each value escaped for where the text will land. */
export function escaping(escapeValue: (text: string) => string): TemplateStyle {
  return { ...USUAL_STYLE, print: (value) => escapeValue(USUAL_STYLE.print(value)) };
}

/** The value of a dotted name such as `reply.items.0.id`, or undefined. */
export function lookUp(name: string, values: object): unknown {
  let value: unknown = values;
  for (const key of name.split(".")) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    value = Reflect.get(value, key);
  }
  return value;
}

/** Fills in one pass, so that a prompt which holds `{{body}}` stays as it was typed. */
export function fillText(text: string, values: object, style = USUAL_STYLE): string {
  return text.replace(PLACEHOLDER, (written, name: string) => {
    const value = lookUp(name, values);
    return style.fills(name, value) ? style.print(value) : written;
  });
}

function mapStrings(value: unknown, change: (text: string) => unknown): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]));
}

/** A copy with every string filled. Strings stay strings, so the shape holds. */
export function fillStrings<T>(value: T, values: object): T {
  return mapStrings(value, (text) => fillText(text, values)) as T;
}

/** For free-form JSON: a string that is only a placeholder takes the value's own type. An object stays an object. */
export function fillJson(
  value: Record<string, unknown>,
  values: object,
  style?: TemplateStyle,
): Record<string, unknown>;
export function fillJson(value: unknown, values: object, style?: TemplateStyle): unknown;
export function fillJson(value: unknown, values: object, style = USUAL_STYLE): unknown {
  return mapStrings(value, (text) => {
    const name = ONLY_PLACEHOLDER.exec(text)?.[1];
    const whole = name && lookUp(name, values);
    return name && style.fills(name, whole) ? whole : fillText(text, values, style);
  });
}
