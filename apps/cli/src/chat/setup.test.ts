import { createRuntime } from "@metier/sdk";
import { createUser } from "@metier/testkit";
import { expect, test } from "vitest";
import { suggestRouter } from "./setup.ts";

test("the router is suggested for a small local model alone", async () => {
  const user = createUser();
  const runtime = await createRuntime({
    cwd: user.project,
    env: { ...user.env, OPENAI_BASE_URL: "http://127.0.0.1:1/v1" },
  });
  const printed = [];
  for (const model of ["granite-4.0-350m", "qwen3:32b"])
    await suggestRouter(runtime, { print: ({ text }) => printed.push([model, text]) }, model);
  expect(printed).toEqual([["granite-4.0-350m", expect.stringContaining("config set skills.router true")]]);
});
