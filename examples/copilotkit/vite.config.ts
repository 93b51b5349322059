import { aguiMock } from "agui-mock/vite";
import { defineConfig } from "vite";

export default defineConfig({ plugins: [aguiMock({ logLevel: "info" })] });
