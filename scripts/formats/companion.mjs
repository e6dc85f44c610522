import { BUILT_COMPANION, startCompanion } from "../companion.mjs";
import { envOf } from "./sample.mjs";

/** Starts the built companion in a sample's home, and lets `use` call its API: a GET, or with a body a POST. */
export async function withCompanion(home, flags, use) {
  const { child, closed, ready } = startCompanion([...BUILT_COMPANION, ...flags], {
    cwd: home,
    env: envOf(home),
  });
  try {
    return await use((await ready).api);
  } finally {
    child.kill();
    await closed;
  }
}
