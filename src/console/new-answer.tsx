import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { linkTo } from "./client/address.js";
import { asFailure, CONSOLE_API, pollNow, request } from "./client/api.js";
import { useKeptState } from "./client/kept-state.js";
import { Citations } from "./stream/citations.js";
import { Markdown } from "./stream/markdown.js";
import { isLinkUsed, markLinkAsUsed, setupOf } from "./try/setup.js";
import { Scroll } from "./widgets/scroll.js";

interface Draft {
  name: string;
  keywords: string;
  text: string;
  sources: { title: string; url: string }[];
}

const BLANK: Draft = { name: "", keywords: "", text: "", sources: [] };

/** A start for the answer to a prompt. A comma would split the prompt into two keywords. */
function draftFor(prompt: string): Pick<Draft, "name" | "keywords"> {
  const words = prompt.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const [longest = ""] = prompt.split(",").toSorted((a, b) => b.length - a.length);
  return { name: words.slice(0, 5).join("-").slice(0, 64), keywords: longest.replace(/[?!.\s]+$/, "").trim() };
}

function Sources({
  sources,
  onChange,
}: Pick<Draft, "sources"> & { onChange(sources: Draft["sources"]): void }): JSX.Element {
  const change = (at: number, field: "title" | "url", value: string): void =>
    onChange(sources.map((source, index) => (index === at ? { ...source, [field]: value } : source)));
  return (
    <fieldset>
      <legend>Sources</legend>
      {sources.map(({ title, url }, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row holds no state
        <div key={at} class="row">
          <input
            aria-label={`Title of source ${at + 1}`}
            placeholder="Title"
            required
            value={title}
            onInput={({ currentTarget }) => change(at, "title", currentTarget.value)}
          />
          <input
            aria-label={`Address of source ${at + 1}`}
            placeholder="https://example.com/help"
            required
            value={url}
            onInput={({ currentTarget }) => change(at, "url", currentTarget.value)}
          />
          <button type="button" onClick={() => onChange(sources.toSpliced(at, 1))}>
            Remove
          </button>
        </div>
      ))}
      <button type="button" data-repeats onClick={() => onChange([...sources, { title: "", url: "" }])}>
        Add a source
      </button>
    </fieldset>
  );
}

export function NewAnswerView({ params }: { params: URLSearchParams }): JSX.Element {
  const [draft, setDraft] = useKeptState("new answer", BLANK);
  const [outcome, setOutcome] = useState<{ file?: string; link?: string; refusal?: string }>({});
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new link fills in the form
  useLayoutEffect(() => {
    const prompt = params.get("prompt");
    if (!prompt || isLinkUsed()) return;
    markLinkAsUsed(location.hash);
    setDraft({ ...draft, ...draftFor(prompt) });
  }, [params]);
  const field = (name: "name" | "keywords" | "text") => ({
    value: draft[name],
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      setDraft({ ...draft, [name]: currentTarget.value }),
  });

  async function save(event: Event): Promise<void> {
    event.preventDefault();
    const name = draft.name.trim();
    const keywords = draft.keywords.split(",").flatMap((word) => word.trim() || []);
    try {
      const saved = await request<{ file: string }>("POST", `${CONSOLE_API}/answers`, { ...draft, name, keywords });
      const route = params.has("route") ? setupOf(params).route : "answer";
      setOutcome({ file: saved?.file, link: linkTo("try", { route, prompt: keywords[0] ?? `#${name}` }) });
      setDraft(BLANK);
      pollNow();
    } catch (error) {
      setOutcome({ refusal: asFailure(error).message.replace(/^HTTP \d+: /, "") });
    }
  }

  return (
    <div class="panes">
      <form class="card pane new-answer" aria-label="New answer" onSubmit={save}>
        <label>
          Name <input required spellcheck={false} placeholder="reset-password" {...field("name")} />
        </label>
        <label>
          Keywords, with commas between <input placeholder="password, locked out" {...field("keywords")} />
        </label>
        <label>
          Answer, in Markdown <textarea required rows={9} {...field("text")} />
        </label>
        <Sources sources={draft.sources} onChange={(sources) => setDraft({ ...draft, sources })} />
        <div class="row">
          <button type="submit" class="primary">
            Save
          </button>
          <small>It becomes a file in your responses folder.</small>
        </div>
        <div role="status">
          {outcome.refusal && (
            <p class="notice failed">
              <strong>Not saved.</strong> <span>{outcome.refusal}</span>
            </p>
          )}
          {outcome.file && (
            <p class="notice finished">
              <strong>Saved</strong> <code>{outcome.file}</code> <a href={outcome.link}>Try it</a>
            </p>
          )}
        </div>
      </form>
      <div class="card pane">
        <div class="bar">
          <h2>Preview</h2>
        </div>
        <Scroll label="Preview">
          {draft.text ? <Markdown text={draft.text} /> : <p class="muted">The answer shows here as you type.</p>}
          <Citations value={{ citations: draft.sources.map(({ title, url }) => ({ title, uri: url })) }} />
        </Scroll>
      </div>
    </div>
  );
}
