const byId = (id) => document.getElementById(id);
const boxes = () => [...document.querySelectorAll("tbody input")];
const chosen = () => boxes().flatMap((box) => (box.checked ? [box.value] : []));

function update() {
  const count = chosen().length;
  const total = boxes().length;
  byId("count").textContent = `${count} of ${total} selected`;
  byId("status").textContent = "";
  byId("confirm").disabled = byId("copy").disabled = count === 0;
  Object.assign(byId("all"), { checked: count === total, indeterminate: count > 0 && count < total });
}

function rowOf({ id, endpoint, check }) {
  const row = document.querySelector("template").content.firstElementChild.cloneNode(true);
  Object.assign(row.querySelector("input"), { value: id, ariaLabel: `${id}: ${check}`, onchange: update });
  row.cells[1].textContent = id;
  row.querySelector("code").textContent = endpoint;
  row.cells[3].textContent = check;
  return row;
}

byId("all").onchange = ({ target }) => {
  for (const box of boxes()) box.checked = target.checked;
  update();
};
byId("copy").onclick = () => bridge.copy(chosen().join(", "));
byId("confirm").onclick = () => {
  const ids = chosen();
  const content = [{ type: "text", text: `Approved test ids: ${ids.join(", ")}` }];
  const context = { content, structuredContent: { approved_ids: ids } };
  bridge.send("ui/update-model-context", context, `Confirmed ${ids.join(", ")}.`);
};

bridge.start("test-review", ({ suite, tests }) => {
  byId("suite").textContent = suite;
  document.querySelector("tbody").replaceChildren(...tests.map(rowOf));
  byId("review").hidden = false;
  update();
});
