// Retakes doc/images/companion.png: the built companion in Chromium, with a scripted model.
import { installAndBuild, pnpm } from "./workspace.mjs";

installAndBuild({ quiet: true });
pnpm(["exec", "vitest", "run", "apps/companion/page/src/screenshot"], { variables: { SCREENSHOT: "1" } });
