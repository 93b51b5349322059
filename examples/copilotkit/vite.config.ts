import { mockMiddleware } from "agui-mock";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [
    {
      name: "agui-mock",
      configureServer(server) {
        const mock = mockMiddleware({ paths: ["/api/chat"], logLevel: "info" });
        server.middlewares.use(mock);
        server.httpServer?.on("close", mock.close);
      },
    },
  ],
});
