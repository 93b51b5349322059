import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { serving } from "../../test/support/cli.js";
import { folderOf, ROOT } from "../../test/support/files.js";

const PAGE = readFileSync(join(ROOT, "docs/sharing.md"), "utf8");

function findNginx() {
  const folders = [...process.env.PATH.split(delimiter), "/usr/sbin"];
  const found = folders.map((folder) => join(folder, "nginx")).find((path) => existsSync(path));
  if (!found) throw new Error("These tests need nginx on PATH or in /usr/sbin: apt-get install nginx");
  return found;
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** The manual's replicas behind the manual's nginx. Only addresses and the certificate's place are changed. */
export async function startReplicas(flags = []) {
  const nginx = findNginx();
  const folder = folderOf();
  let config = /```nginx\n(.*?)```/s.exec(PAGE)[1];
  const change = (from, to) => {
    if (!config.includes(from)) throw new Error(`docs/sharing.md no longer has "${from}".`);
    config = config.replaceAll(from, to);
  };

  const replicas = [];
  for (const [, port, rest] of PAGE.matchAll(/^agui-mock --port (\d+) (.*)$/gm)) {
    const { url } = await serving(["--port", "0", "--speed", "instant", ...rest.split(" "), ...flags]);
    change(`127.0.0.1:${port}`, `127.0.0.1:<${new URL(url).port}>`);
    replicas.push(url);
  }
  const [port, tlsPort] = await freePorts(2);
  change("listen 80;", `listen 127.0.0.1:${port};`);
  change("listen 443 ", `listen 127.0.0.1:${tlsPort} `);
  change("/etc/ssl", folder);
  const certificate = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=mock -keyout mock.key -out mock.crt";
  execFileSync("openssl", certificate.split(" "), { cwd: folder, stdio: "pipe" });

  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  writeFileSync(
    join(folder, "nginx.conf"),
    // The brackets kept a free port such as 30021 from being taken for the page's 3002.
    `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${temporary.join(" ")}\n${config.replace(/<(\d+)>/g, "$1")} }`,
  );
  const child = spawn(nginx, ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]);
  const exited = once(child, "close");
  let complaints = "";
  child.stderr.on("data", (text) => {
    complaints += text;
  });
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  const url = `http://127.0.0.1:${port}`;
  const answers = () => fetch(`${url}/__mock/next`).catch(() => Promise.reject(new Error(`nginx: ${complaints}`)));
  await vi.waitFor(answers, 20_000);
  return { url, tlsPort, replicas };
}
