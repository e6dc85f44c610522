import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { git, skillText, writeFiles } from "@metier/testkit";
import { describe, expect, it } from "vitest";
import { evalsText, FOLDER, setUpVerifier, skillFiles } from "./verify.fixture.ts";

const PADDING = "A line that stays as it is.\n".repeat(8);
const HARMFUL = { recommendation: "revert", against: { kind: "ref" }, baseline: { passRate: 1 } };

/** Commits `project`, makes `change`, and verifies against that commit. */
async function since(project, change, before = (_made) => {}) {
  const made = await setUpVerifier({ project });
  const run = (...args) => git(made.user.project, ...args);
  before(made);
  run("add", ".");
  run("commit", "-m", "Start");
  change({ ...made, run });
  return (await made.verifier.verifyAll({ base: "main" })).results;
}

describe("a skill that has moved since the ref", () => {
  it("is compared with its old self, though git has not been told", async () => {
    const results = await since(skillFiles(), ({ folder, save }) => {
      rmSync(folder, { recursive: true });
      save(skillFiles("Say BAD.", evalsText(), ".agents/skills/team/moved"));
    });
    expect(results).toMatchObject([{ id: "notes", ...HARMFUL }]);
  });

  it("needs no verdict if that is all", async () => {
    expect(await since(skillFiles(), ({ run }) => run("mv", FOLDER, ".metier/skills/moved"))).toEqual([]);
  });

  it("is known under a new name, and invoked by its old one in the baseline", async () => {
    const text = (name, word) =>
      skillText(name, "Mine.", `${PADDING}Say ${word}.`, "disable-model-invocation: true");
    const project = { ...skillFiles(), [`${FOLDER}/SKILL.md`]: text("notes", "GOOD") };
    const results = await since(project, ({ run, save }) => {
      run("mv", FOLDER, ".metier/skills/memos");
      save({ ".metier/skills/memos/SKILL.md": text("memos", "BAD") });
    });
    expect(results).toMatchObject([{ id: "memos", ...HARMFUL }]);
  });

  it("is known when a card has become a folder", async () => {
    const card = { ".metier/skills/notes.md": "---\ndescription: Use for notes.\n---\nSay GOOD." };
    const results = await since(card, ({ run, save }) => {
      run("rm", ".metier/skills/notes.md");
      save(skillFiles("Say BAD."));
    });
    expect(results).toMatchObject([HARMFUL]);
  });

  it("is followed through a link that now leads elsewhere", async () => {
    const link = ({ user, folder }, target) => {
      mkdirSync(join(user.project, ".metier/skills"), { recursive: true });
      rmSync(folder, { force: true });
      symlinkSync(`../../${target}`, folder);
    };
    const project = {
      ...skillFiles("Say GOOD.", evalsText(), "v1"),
      ...skillFiles("Say BAD.", evalsText(), "v2"),
    };
    const results = await since(
      project,
      (made) => link(made, "v2"),
      (made) => link(made, "v1"),
    );
    expect(results).toMatchObject([HARMFUL]);
  });
});

describe("a skill that was deleted since the ref", () => {
  it("is reported, as a domain's member is", async () => {
    const card = "---\ndescription: The shop.\n---\nText.";
    const shop = { ".agents/skills/shop/_index.md": card, ".agents/skills/shop/orders.md": card };
    const results = await since({ ...skillFiles(), ...shop }, ({ run }) =>
      run("rm", "-r", FOLDER, ".agents/skills/shop/orders.md"),
    );
    expect(results).toMatchObject([
      { id: "notes", outcome: "removed", recommendation: "review" },
      { id: "shop/orders", outcome: "removed" },
    ]);
  });

  it("is compared with the one that it used to shadow", async () => {
    const project = { ...skillFiles(), ...skillFiles("Say BAD.", evalsText(), ".agents/skills/notes") };
    expect(await since(project, ({ run }) => run("rm", "-r", FOLDER))).toMatchObject([HARMFUL]);
  });
});

describe("a changed skill that the library in use lacks", () => {
  const [NESTED, FIRST, SECOND] = ["pkg/a/.claude", ".agents", ".claude"].map((at) => `${at}/skills/notes`);
  const saying = (word, ...folders) =>
    Object.assign({}, ...folders.map((folder) => skillFiles(`Say ${word}.`, evalsText(), folder)));
  const at = (folder) => ({ path: expect.stringMatching(new RegExp(`project/${folder}/SKILL.md$`)) });

  it.for([
    ["in a monorepo's package", [NESTED]],
    ["in a package, behind a namesake at the root", [NESTED, FOLDER]],
    ["in a package, beside another package's namesake", [NESTED, "pkg/0/.agents/skills/notes"]],
    ["shadowed by its copy for another agent", [SECOND, FIRST]],
  ])("is verified: %s", async ([, [changed, ...others]]) => {
    const results = await since(saying("GOOD", changed, ...others), ({ save }) =>
      save(saying("BAD", changed)),
    );
    expect(results).toMatchObject([
      { ...HARMFUL, ...at(changed), warnings: [expect.stringContaining(`This is ${changed}`)] },
    ]);
  });

  it("is found behind a package's link", async () => {
    const link = ({ user }) => {
      mkdirSync(join(user.project, NESTED, ".."), { recursive: true });
      symlinkSync("../../../../shared", join(user.project, NESTED));
    };
    const results = await since(saying("GOOD", "shared"), ({ save }) => save(saying("BAD", "shared")), link);
    expect(results).toMatchObject([HARMFUL]);
  });

  it("is reported if it was deleted from a package, or broken there", async () => {
    const project = saying("GOOD", NESTED);
    expect(await since(project, ({ run }) => run("rm", "-r", "pkg"))).toMatchObject([{ outcome: "removed" }]);
    const broken = await since(project, ({ save }) => save({ [`${NESTED}/SKILL.md`]: "" }));
    expect(broken).toMatchObject([{ ...at(NESTED), error: {} }]);
  });

  it("fails, with the remedy, if a namesake in its own folder shadows it", async () => {
    const results = await since(saying("GOOD", FIRST, `${FIRST}2`), ({ save }) =>
      save(saying("BAD", `${FIRST}2`)),
    );
    expect(results).toMatchObject([{ error: { message: expect.stringContaining("Rename or remove") } }]);
  });

  it("shares one verdict with copies and links that had the same change", async () => {
    const link = ({ user, folder }) => {
      mkdirSync(join(user.project, ".metier/skills"), { recursive: true });
      symlinkSync(`../../${FIRST}`, folder);
    };
    const copies = [FIRST, SECOND, NESTED];
    const results = await since(
      saying("BAD", ...copies),
      ({ save }) => save(saying("GOOD", ...copies)),
      link,
    );
    expect(results).toMatchObject([{ recommendation: "promote", warnings: [] }]);
  });

  it("needs none as a new copy, or as a dependency's", async () => {
    const added = {
      ...saying("GOOD", SECOND),
      ...saying("BAD", `vendor/${SECOND}`, `lib/site-packages/a/${SECOND}`),
    };
    expect(await since(saying("GOOD", FIRST), ({ save }) => save(added))).toEqual([]);
  });
});

describe("a change to cases alone", () => {
  const project = { ...skillFiles(), ".metier/skills/card.md": "---\ndescription: A card.\n---\nText." };

  it.for([
    ["notes", `${FOLDER}/evals/evals.json`],
    ["card", ".metier/skills/evals/card/evals.json"],
  ])("names %s, and fails if they are broken", async ([id, file]) => {
    const saving = (text) => since({ ...project, [file]: evalsText() }, ({ save }) => save({ [file]: text }));
    expect(await saving(evalsText(5))).toMatchObject([{ id, outcome: "unchanged" }]);
    expect(await saving("{ broken")).toMatchObject([{ id, error: { code: "broken-evals" } }]);
  });
});

describe("a namesake in the user's own folders", () => {
  const own = ({ user }) =>
    writeFiles(user.home, skillFiles("Say GOOD. Mine.", evalsText(), ".claude/skills/notes"));

  it("is not the baseline of a new skill", async () => {
    const results = await since({ "a.txt": "" }, ({ save }) => save(skillFiles()), own);
    expect(results).toMatchObject([{ recommendation: "promote", against: { kind: "absence" } }]);
  });

  it("does not hide a change to the project's skill that it shadows", async () => {
    const saying = (word) => skillFiles(`Say ${word}.`, evalsText(), ".codex/skills/notes");
    expect(await since(saying("GOOD"), ({ save }) => save(saying("BAD")), own)).toMatchObject([HARMFUL]);
  });
});
