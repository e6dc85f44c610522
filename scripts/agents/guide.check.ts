import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { git, METIER_BIN, scratchFolder, skillText } from "../testkit/src/index.ts";
import { root } from "../workspace.mjs";
import { startModel } from "./model.fixture.ts";
import { agentUser, installed } from "./user.fixture.ts";

const SUBJECTS = {
  "The cart crashed when it was empty.": "fix: handle an empty cart",
  "Users can now switch to a dark theme.": "feat: add a dark theme",
  "I explained the proxy settings in the README.": "docs: explain the proxy settings",
  "Dates were shown one day off.": "fix: show the right day",
  "Orders can be exported as CSV.": "feat: export orders as CSV",
  "Long names were cut off in the menu.": "fix: show long names in the menu",
  "A search can be saved.": "feat: save a search",
  "The install page lists the supported systems.": "docs: list the supported systems",
};
const VAGUE = "Use our usual style.";
const RULE = "Start with fix:, feat: or docs:, and end with no full stop.";

/** Drafts a case for each subject, proposes the rule as an edit, and keeps to the rule only once it has read it. */
function script({ raw, results }) {
  if (raw.includes("You write test cases")) {
    const checks = [{ matches: "^(fix|feat|docs): " }, { notMatches: "\\.$" }, { matches: "^.{1,72}$" }];
    return JSON.stringify({
      evals: Object.keys(SUBJECTS).map((change) => ({
        prompt: `Write the commit subject: ${change}`,
        checks,
      })),
    });
  }
  if (raw.includes("You edit a skill"))
    return JSON.stringify({
      edits: [{ path: "SKILL.md", old: VAGUE, new: RULE }],
      why: "It never says what the style is.",
    });
  if (results.length === 0 && raw.includes("- commit-subject")) return { load: "commit-subject" };
  const [change, subject] = Object.entries(SUBJECTS).find(([each]) => raw.includes(each));
  return raw.includes(RULE) ? subject : change;
}

/** Each `$` line of the page's console blocks, with the lines that are shown below it. */
function stepsOf(page) {
  return [...page.matchAll(/^```console\n(.*?)^```/gms)]
    .flatMap(([, block]) => block.split(/^\$ /m).slice(1))
    .map((step) => step.trimEnd().split("\n"))
    .map(([command, ...shown]) => ({ command, shown }));
}

/** What the page shows is all that is printed, but for a `…`, which stands for any text. */
function patternOf(shown) {
  const parts = shown.join("\n").split(/\s*…\s*/);
  const escaped = parts.map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return new RegExp(`^${escaped.join(".*")}\\s*$`, "s");
}

async function shell(command, { project, env }) {
  const child = spawn("sh", ["-c", `exec 2>&1 </dev/null; ${command}`], { cwd: project, env });
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
  return { code, output };
}

test.runIf(installed("claude").length)(
  "every command of the guide works, and prints what it shows",
  { timeout: 900_000 },
  async () => {
    const model = await startModel(script);
    const user = agentUser(model.url, {
      project: {
        ".claude/skills/commit-subject/SKILL.md": skillText(
          "commit-subject",
          "Writes the subject line of a commit.",
          `Reply with the subject alone.\n${VAGUE}`,
        ),
        ".claude/skills/release-notes/SKILL.md": skillText(
          "release-notes",
          "Writes the notes for a release.",
          "Follow [the template](references/template.md).",
        ),
      },
      home: {
        ".claude/skills/jquery-plugins/SKILL.md": skillText(
          "jquery-plugins",
          "Builds and tests plugins for jQuery 1.x.",
        ),
        ".gitconfig": "[user]\nname = test\nemail = test@example.com\n",
      },
    });
    const [bin, origin] = [scratchFolder(), scratchFolder()];
    symlinkSync(METIER_BIN, join(bin, "metier"));
    user.env.PATH = bin + delimiter + user.env.PATH;
    git(origin, "init", "--bare");
    git(user.project, "remote", "add", "origin", origin);
    git(user.project, "add", ".");
    git(user.project, "commit", "-m", "Add the skills");
    for (const change of Object.keys(SUBJECTS).slice(0, 2))
      await shell(`claude --allowedTools Skill --print "${change}"`, user);

    const steps = stepsOf(readFileSync(join(root, "doc/guide.md"), "utf8"));

    for (const { command, shown } of steps) {
      const { code, output } = await shell(command, user);
      expect(code, `${command}\n${output}`).toBe(0);
      expect(output, command).toMatch(patternOf(shown));
    }
    expect(git(origin, "show", "better-subjects:.claude/skills/commit-subject/SKILL.md")).toContain(RULE);
  },
);
