const byId = (id) => document.getElementById(id);
const decisions = document.querySelectorAll("button[value]");

/** The words of `text`, with those that `other` lacks wrapped in `tag`. */
function marked(text, other, tag, className) {
  const shared = new Set(other.split(/\b/));
  const mark = (textContent) => Object.assign(document.createElement(tag), { textContent, className });
  return text.split(/\b/).map((word) => (shared.has(word) ? word : mark(word)));
}

function lock(locked) {
  for (const button of decisions) button.disabled = locked;
}

for (const button of decisions) {
  button.onclick = async () => {
    const text = `PATCH_DECISION: ${button.value}`;
    lock(true);
    const sent = await bridge.send("ui/message", { role: "user", content: [{ type: "text", text }] }, `Sent ${text}`);
    lock(sent);
    if (!sent) button.focus();
  };
}
byId("copy").onclick = () => bridge.copy(byId("new").textContent);

bridge.start("healing-diff", (patch) => {
  byId("test").textContent = `${patch.test_id} · ${patch.endpoint}`;
  byId("drift").textContent = patch.drift;
  byId("severity").textContent = `Severity: ${patch.severity}`;
  byId("confidence").textContent = `Confidence: ${Math.round(patch.confidence * 100)}%`;
  byId("old").replaceChildren(...marked(patch.old_assertion, patch.new_assertion, "del", "bad"));
  byId("new").replaceChildren(...marked(patch.new_assertion, patch.old_assertion, "ins", "good"));
  byId("patch").hidden = false;
});
