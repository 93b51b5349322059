/** Follows the brackets of JSON that arrives in pieces. */
export class Nesting {
  depth = 0;
  #inString = false;
  #escaped = false;

  /** Takes the next character, and returns whether it is outside every string. */
  take(char: string | undefined): boolean {
    if (this.#escaped) this.#escaped = false;
    else if (char === '"') this.#inString = !this.#inString;
    else if (this.#inString) this.#escaped = char === "\\";
    else {
      if (char === "[" || char === "{") this.depth++;
      else if (char === "]" || char === "}") this.depth--;
      return true;
    }
    return false;
  }
}

/** How many more brackets a line of JSON opens than it closes. */
export function bracketsOpenedBy(line: string): number {
  const nesting = new Nesting();
  for (let index = 0; index < line.length; index++) nesting.take(line[index]);
  return nesting.depth;
}
