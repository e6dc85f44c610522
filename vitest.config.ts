import { defaultExclude, defineConfig } from "vitest/config";

const TESTS = "**/*.test.{ts,tsx}";
// These start a browser and close it, or ask which modules their process has loaded.
const ISOLATED = [`apps/companion/page/${TESTS}`, "packages/*/src/**/embedded.test.ts"];

export default defineConfig({
  // Tests import sibling packages from source, so only those that drive a binary need a build.
  ssr: { resolve: { conditions: ["@metier/source"] } },
  test: {
    projects: [
      // Files share a process, since importing the product again for each would double the time. So a test undoes its stubs.
      {
        extends: true,
        test: {
          name: "shared",
          include: [`{packages,apps,scripts}/${TESTS}`],
          exclude: [...defaultExclude, ...ISOLATED],
          isolate: false,
        },
      },
      { extends: true, test: { name: "isolated", include: ISOLATED } },
    ],
    // By default one core is left free, so on two the files would run one at a time.
    maxWorkers: "100%",
    setupFiles: ["scripts/testkit/setup.mjs"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
