import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./styles/palette.css";
import "./styles/base.css";
import "./styles/layout.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { cache } from "./server/cache.ts";
import { followFeed } from "./server/feed.ts";
import { saveTokenFromUrl } from "./server/token.ts";
import { applyTheme } from "./settings/theme.ts";
import { App } from "./shell/app.tsx";
import { keepFocusInView } from "./shell/focus.ts";

saveTokenFromUrl();
applyTheme();
followFeed();
keepFocusInView();

createRoot(document.getElementById("root") ?? document.body).render(
  <QueryClientProvider client={cache}>
    <App />
  </QueryClientProvider>,
);
