import { defineConfig } from "vitest/config";

export default defineConfig({
  ssr: { resolve: { conditions: ["@metier/source"] } },
  test: { include: ["scripts/agents/*.check.ts"], testTimeout: 300_000, maxWorkers: 2 },
});
