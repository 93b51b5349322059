/** A prompt for each bundled scenario, and for each fault that does not hold a run back. */
export async function everyPrompt({ url }) {
  const list = async (name) => (await fetch(`${url}/__mock/${name}`)).json();
  const faults = (await list("triggers"))
    .map(({ example }) => example)
    .filter((one) => !/pause|wait|stall|slow/.test(one));
  return [
    ...(await list("scenarios")).map(({ name }) => `#${name}`),
    ...faults.map((fault) => `weather ${fault}`),
    ...["drop", "fail", "cut"].flatMap((fault) => ["ARGS", "END"].map((at) => `#confirm #${fault}=TOOL_CALL_${at}`)),
  ];
}
