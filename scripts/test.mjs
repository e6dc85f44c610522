import { installAndBuild, pnpm, run } from "./workspace.mjs";

installAndBuild();
pnpm(["exec", "biome", "ci", "--error-on-warnings"]);
pnpm(["exec", "tsc"]);
// The page has the browser's globals, which no other code may use.
pnpm(["exec", "tsc", "--project", "apps/companion/page"]);
pnpm(["exec", "turbo", "boundaries"]);
pnpm(["exec", "vitest", "run", ...process.argv.slice(2)]);
// The real agents' tests need a network of their own, so they run apart.
if (process.argv.length === 2) run("node", ["scripts/agents/main.mjs"]);
