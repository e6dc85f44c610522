import { expect, test } from "vitest";
import { ApprovalPolicy } from "../index.ts";

const context = { signal: new AbortController().signal, messages: [] };
const planOf = (fields) => ({ riskLevel: "DESTRUCTIVE", preview: { summary: "call" }, ...fields });
const chain = (...parts) =>
  planOf({
    command: parts.join(" | "),
    parts: parts.map((command) => ({ command, readOnly: command.startsWith("head") })),
  });

/** What becomes of a call: it runs, is denied, or a person is offered these grants. */
async function outcome(rules, tool, plan, { present = true, readOnly = false } = {}) {
  let offered: string[];
  const approve = ({ grants }) => {
    offered = grants;
    return true;
  };
  const policy = new ApprovalPolicy({ rules: () => rules, approve: present ? approve : undefined });
  policy.readOnly = readOnly;
  const denial = await policy.denial(tool, plan, context);
  return offered ?? (denial ? "denied" : "runs");
}

test("a chain is covered when each part is, and Always offers the rest", async () => {
  const grants = ["bash(npm test:*)"];
  expect(await outcome({ grants }, "bash", chain("npm test", "head -5"))).toBe("runs");
  expect(await outcome({ grants }, "bash", chain("npm test", "head -5"), { present: false })).toBe("denied");
  expect(await outcome({ grants }, "bash", chain("git add a", "npm test", "git add b", "git push"))).toEqual([
    "bash(git add:*)",
    "bash(git push:*)",
  ]);
});

test("a call that only looks runs unasked, but only with a person present", async () => {
  const plan = planOf({ command: "ls", readOnly: true, ruleVerdict: "LOW_RISK" });
  expect(await outcome({}, "bash", plan)).toBe("runs");
  expect(await outcome({}, "bash", plan, { present: false })).toBe("denied");
});

test.each([
  ["web_fetch", "docs.example.com", false, "runs"],
  ["web_fetch(Docs.Example.com)", "docs.example.com", false, "runs"],
  ["web_fetch(https://docs.example.com/)", "docs.example.com", false, "runs"],
  ["web_fetch(bücher.example)", "xn--bcher-kva.example", false, "runs"],
  ["web_fetch(*.example.com)", "docs.example.com", false, "runs"],
  ["web_fetch(*.example.com)", "notexample.com", false, ["web_fetch(notexample.com)"]],
  ["web_fetch(example.com)", "example.com:8080", false, ["web_fetch(example.com:8080)"]],
  ["web_fetch", "127.0.0.1:3000", true, ["web_fetch(127.0.0.1:3000)"]],
  ["web_fetch(*)", "127.0.0.1:3000", true, ["web_fetch(127.0.0.1:3000)"]],
  ["web_fetch(127.0.0.1:3000)", "127.0.0.1:3000", true, "runs"],
])("with %s granted, the host %s", async (grant, host, exactGrant, expected) => {
  expect(await outcome({ grants: [grant] }, "web_fetch", planOf({ host, exactGrant }))).toEqual(expected);
});

test.each([
  ["bash", "bash", { command: "ls", readOnly: true }, "denied"],
  ["mcp__db__*", "mcp__db__query", { riskLevel: "SAFE" }, "denied"],
  ["network", "bash", { command: "ls", needs: ["network"] }, "denied"],
  ["bash(git push:*)", "bash", { command: "git  push" }, "denied"],
  ["bash(git push *)", "bash", { command: "git push" }, "denied"],
  ["bash(git * --force)", "bash", { command: "git push --force" }, "denied"],
  ["bash(git push:*)", "bash", { command: "echo $(git push -f)", commands: ["git push -f"] }, "denied"],
  ["bash(git push:*)", "bash", { command: "git pushy" }, "runs"],
  ["bash(git push:*)", "bash", { command: "$X", opaque: true }, []],
  ["read_file(.env)", "bash", { command: "$X", opaque: true }, "runs"],
  ["read_file(.env)", "read_file", { riskLevel: "SAFE" }, "runs"],
  ["web_fetch(example.com)", "web_fetch", { host: "example.com.:8080" }, "denied"],
])("the deny rule %s, against every grant and auto mode: %s %o", async (rule, tool, plan, expected) => {
  const rules = { deny: [rule], auto: true, grants: [tool, "network"] };
  expect(await outcome(rules, tool, planOf(plan))).toEqual(expected);
});

test("edits can be made to ask, in auto mode too", async () => {
  const edit = planOf({ riskLevel: "CAUTION" });
  expect(await outcome({ askForEdits: true, auto: true }, "edit_file", edit)).toEqual(["ordinary_edits"]);
  expect(await outcome({ askForEdits: true, grants: ["edit_file"] }, "edit_file", edit)).toBe("runs");
});

test.each([
  [{ riskLevel: "SAFE" }, "runs"],
  [{ command: "ls", readOnly: true }, "runs"],
  [{ riskLevel: "CAUTION" }, "denied"],
  [{ command: "make" }, "denied"],
])("in a read-only session with everything granted, %o %s", async (plan, expected) => {
  expect(await outcome({ grants: ["bash"], auto: true }, "bash", planOf(plan), { readOnly: true })).toBe(
    expected,
  );
});

test("a project's grant stops counting once it is withdrawn", async () => {
  let grants = [];
  let asked = 0;
  const policy = new ApprovalPolicy({
    rules: () => ({ grants }),
    saveGrants: async (given) => grants.push(...given),
    approve: () => ({ allow: ++asked > 0, remember: "project" }),
  });
  const call = () => policy.denial("bash", planOf({ command: "make" }), context);
  await call();
  await call();
  expect(asked).toBe(1);
  grants = [];
  await call();
  expect(asked).toBe(2);
});

test("leaving auto mode while the classifier thinks voids its yes", async () => {
  const classify = async () => {
    policy.auto = false;
    return true;
  };
  const policy = new ApprovalPolicy({ auto: true, classify });
  expect(await policy.denial("bash", planOf({ command: "make" }), context)).toContain("Denied");
});

test("calls that ask together are put one at a time, and an Always answers those behind it", async () => {
  const asked = [];
  const policy = new ApprovalPolicy({
    async approve({ grants }) {
      asked.push(...grants);
      await new Promise(setImmediate);
      asked.push("answered");
      return { allow: true, remember: "session" };
    },
  });
  await Promise.all(
    ["make", "make", "tsc"].map((command) => policy.denial("bash", planOf({ command }), context)),
  );
  expect(asked).toEqual(["bash(make)", "answered", "bash(tsc)", "answered"]);
});
