/** The known names that look like a mistyped one, the closest first. */
function nearNames(typed: string, known: Iterable<string>): string[] {
  const word = String(typed).toLowerCase().slice(0, 60);
  const limit = Math.max(word.length > 3 ? 2 : 1, Math.floor(word.length / 3));
  return [...known]
    .map((name) => ({ name, distance: editDistance(word, name.toLowerCase()) }))
    .filter(({ name, distance }) => distance <= limit || (word.length > 2 && name.toLowerCase().includes(word)))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, 3)
    .map(({ name }) => name);
}

/** A sentence to append to an error, or nothing when no name is near. */
export function didYouMean(typed: string, known: Iterable<string>): string {
  const near = nearNames(typed, known).map((name) => `"${name}"`);
  return near.length > 0 ? ` Did you mean ${near.join(" or ")}?` : "";
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((row[j] ?? 0) + (a[i] === b[j] ? 0 : 1), (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}
