import { defaultExclude, defineConfig } from "vitest/config";

const TESTS = "**/*.test.{ts,tsx}";
const PAGE = `apps/companion/page/${TESTS}`;

export default defineConfig({
  // Tests import sibling packages from source, so only those that drive a binary need a build.
  ssr: { resolve: { conditions: ["@metier/source"] } },
  test: {
    projects: [
      // Files share a process, since importing the product again for each would double the time. So a test undoes its stubs.
      {
        extends: true,
        test: {
          name: "code",
          include: [`{packages,apps,scripts}/${TESTS}`],
          exclude: [...defaultExclude, PAGE],
          isolate: false,
        },
      },
      // Each of these files starts a browser and closes it.
      { extends: true, test: { name: "page", include: [PAGE] } },
    ],
    setupFiles: ["scripts/testkit/setup.mjs"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
