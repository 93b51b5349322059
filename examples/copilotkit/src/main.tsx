import { HttpAgent } from "@ag-ui/client";
import { CopilotKitProvider } from "@copilotkit/react-core/v2";
import { createRoot } from "react-dom/client";
import { Chat } from "./chat";
import "@copilotkit/react-core/v2/styles.css";
import "./style.css";

const agents = { default: new HttpAgent({ url: "/api/chat" }) };

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <CopilotKitProvider agents__unsafe_dev_only={agents} enableInspector={false}>
      <Chat />
    </CopilotKitProvider>,
  );
}
