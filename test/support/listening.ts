import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** An HTTP server on loopback, which ends with the test. */
export async function listening(handler, wanted = 0) {
  const server = createServer(handler).listen(wanted, "127.0.0.1");
  await once(server, "listening");
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(stop);
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, port, stop };
}
