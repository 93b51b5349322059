import { chromium } from "playwright-core";
import { findChromium } from "../../scripts/chromium.js";

export { findChromium };

/** A browser that can reach loopback only. */
export function launchChromium() {
  return chromium.launch({
    executablePath: findChromium(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1", "--disable-quic"],
  });
}
