import { AssistantRuntimeProvider, AuiConfig, Tools } from "@assistant-ui/react";
import { useAgUiRuntime } from "@assistant-ui/react-ag-ui";
import { createRoot } from "react-dom/client";
import { Agent } from "./agent";
import { toolkit } from "./questions";
import { Thread } from "./thread";
import "./style.css";

// The app knows nothing of the mock: tests run this same build, with this same address.
const agent = new Agent({ url: "https://api.shop.example/chat", headers: { Authorization: "Bearer demo" } });
const config = AuiConfig({ tools: Tools({ toolkit }) });

function App() {
  const runtime = useAgUiRuntime({ agent });
  return (
    <AssistantRuntimeProvider runtime={runtime} config={config}>
      <Thread />
    </AssistantRuntimeProvider>
  );
}

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
