import { CopilotChatConfigurationProvider, CopilotKitProvider } from "@copilotkit/react-core/v2";
import { createRoot } from "react-dom/client";
import { Chat } from "./chat";
import { Features } from "./features";
import "@copilotkit/react-core/v2/styles.css";
import "./style.css";

const address = new URL(location.href);
// The tests also point the app at a mock server of their own.
const runtimeUrl = address.searchParams.get("runtimeUrl") ?? "/api/copilotkit";

// The thread's id is kept in the address, so that a reload finds the conversation again.
const threadId = address.searchParams.get("thread") ?? crypto.randomUUID();
address.searchParams.set("thread", threadId);
history.replaceState(null, "", address);

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <CopilotKitProvider runtimeUrl={runtimeUrl} enableInspector={false}>
      <CopilotChatConfigurationProvider threadId={threadId}>
        <Features />
        <Chat />
      </CopilotChatConfigurationProvider>
    </CopilotKitProvider>,
  );
}
