import { spawn } from "node:child_process";
import { once } from "node:events";
import { createUser, METIER_BIN, skillText, startEndpoint } from "@metier/testkit";
import { expect, test } from "vitest";

const project = {
  ".claude/skills/pair/SKILL.md": skillText("pair", "Pairs.", "Use the Task tool, once for each file."),
};
const jobIn = ({ messages }) => /You are a sub-agent.*\n(\w+\.txt)$/s.exec(messages[1].content)?.[1];

/** A model that hands out two files, each of which a sub-agent writes. `report` gives a sub-agent's last reply. */
const pairing = (report) =>
  startEndpoint((request) => {
    const [job, isBack] = [jobIn(request), request.messages.length > 2];
    if (job) return isBack ? report(job) : { calls: [["write_file", { path: job, content: "x" }]] };
    return isBack ? "Both done." : { calls: ["a.txt", "b.txt"].map((prompt) => ["task", { prompt }]) };
  });

test("a skill hands work to two sub-agents, whose calls and tokens show", async () => {
  const endpoint = await pairing((job) => `Wrote ${job}.`);
  const args = ["run", "--allow", "write_file", "/pair"];
  const { code, stdout, stderr } = await createUser({ project }).metier(args, { env: endpoint.env });
  expect([code, stdout]).toEqual([0, "Both done.\n"]);
  for (const line of ["a.txt › Create a.txt", "b.txt › Create b.txt", "in, 30 out"])
    expect(stderr).toContain(line);
  expect(endpoint.requests.at(-1).messages.slice(-2)).toMatchObject([
    { content: "Wrote a.txt." },
    { content: "Wrote b.txt." },
  ]);
});

test("a run that is killed during a sub-agent resumes, and the model learns what was done", async () => {
  const user = createUser({ project });
  const endpoint = await pairing((job) => {
    if (job === "a.txt") child.kill("SIGKILL");
    return { text: "Half", hang: true };
  });
  const options = { cwd: user.project, env: { ...user.env, ...endpoint.env }, stdio: "ignore" };
  const child = spawn(process.execPath, [METIER_BIN, "run", "--allow", "write_file", "/pair"], options);
  await once(child, "close");
  expect((await user.metier(["run", "--continue", "go on"], { env: endpoint.env })).code).toBe(0);
  expect(endpoint.requests.at(-1).messages.slice(-3)).toMatchObject([
    { role: "tool", content: expect.stringMatching(/write_file .*a\.txt.*\(done\)$/) },
    { role: "tool", content: expect.stringContaining("The session stopped") },
    { role: "user", content: "go on" },
  ]);
});

test("a skill that does not exist fails the run before any request", async () => {
  const endpoint = await startEndpoint([]);
  const { code, stderr } = await createUser().metier(["run", "/fix-issue 12"], { env: endpoint.env });
  expect([code, endpoint.requests]).toEqual([1, []]);
  expect(stderr).toContain('There is no skill "fix-issue"');
});
