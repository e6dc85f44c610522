import { createUser } from "@metier/testkit";
import { expect, test } from "vitest";
import { calling, say, setUp } from "../runtime.fixture.ts";
import { Touched } from "./touched.ts";

const project = Object.fromEntries(
  ["my app", "web", "web/ui", "api"].flatMap((folder) => [
    [`${folder}/AGENTS.md`, `Rules of ${folder}.`],
    [`${folder}/a.ts`, "x"],
  ]),
);
const bash = (command) => ["bash", { command }];
const rulesIn = ({ system }) => system.match(/(?<=Rules of ).*(?=\.)/g) ?? [];

test.each(
  [
    [bash('cd "my app" && ls'), ["my app"]],
    [bash("cat my\\ app/a.ts"), ["my app"]],
    [bash("wc -l 'my app'/*.ts web/*.ts"), ["my app", "web"]],
    [bash("grep -rn x web"), ["web"]],
    [bash("cd web && cat ui/a.ts"), ["web", "web/ui"]],
    [bash("(cd web && ls); ls $(ls api)"), ["api", "web"]],
    [bash("sh -c 'cd web && ls' > api/a.ts"), ["api", "web"]],
    [bash("echo web; git commit -m 'mend the api'"), []],
    [bash(`${"$(".repeat(20_000)}`), []],
    [["glob", { pattern: "web/**/*.ts" }], ["web"]],
    [
      ["glob", { path: "web", pattern: "ui/*.ts" }],
      ["web", "web/ui"],
    ],
    [["glob", { pattern: "**/*.ts" }], []],
    [["grep", { pattern: "api", glob: "web/*.ts" }], ["web"]],
  ].map(([[name, input], folders]) => ({ name, input, folders })),
)("$name $input touches $folders", async ({ name, input, folders }) => {
  const { project: root } = createUser({ project });
  const touched = new Touched({ cwd: root, projectRoot: root });
  await touched.note([
    { role: "assistant", content: "", toolCalls: [{ id: "1", name, arguments: JSON.stringify(input) }] },
    { role: "tool", callId: "1", name, content: "" },
  ]);
  expect([...touched.folders].sort()).toEqual(folders.map((folder) => `${root}/${folder}`));
});

test("an attached file brings its folder's instructions into the very request that has it, unless it is denied", async () => {
  const { session, runtime, model } = await setUp({
    project,
    script: [calling(["glob", { pattern: "*.md" }]), "ok", "ok"],
    settings: { approval: { deny: ["read_file(api/a.ts)"] } },
  });
  const steer = () => (model.requests.length === 1 ? [{ text: "and this", files: ["my app/a.ts"] }] : []);
  await say(session, "mend it", { files: ["web/a.ts", "api/a.ts"], steer });
  await say(await runtime.sessions.resume(), "go on");
  expect(model.requests.map(rulesIn)).toEqual([["web"], ["web", "my app"], ["web", "my app"]]);
});
