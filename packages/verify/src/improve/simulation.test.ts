import { reportOf } from "@metier/evals";
import { skillText } from "@metier/testkit";
import { expect, it } from "vitest";
import { splitCases } from "../cases/split.ts";
import { judge } from "./judge.ts";
import { bestDraft, searchEdits } from "./search.ts";

const SKILLS = Number(process.env.SIMULATED_SKILLS ?? 200);
const [CASES, CRITERIA, CONCENTRATION] = [20, 4, 4];
const [ROUNDS, WORKING_REPEATS, HELD_OUT_REPEATS] = [6, 2, 3];

const bytes = Buffer.from(skillText("notes", "Use for notes.", "Take notes."));
const start = { aim: "score", main: "SKILL.md", files: [{ path: "SKILL.md", bytes, executable: false }] };
const cases = Array.from({ length: CASES }, (_, id) => ({
  id: `${id}`,
  prompt: `Task ${id}`,
  checks: [],
  files: [],
}));
const { working, heldOut } = splitCases(cases, new Set());

/** The real search and the real rule, on a made-up agent. A `Rule` in the skill gains 15 points; a `Memo`, 30 on the working cases alone. */
async function lands(editor, random) {
  const chances = cases.map(() => 0.25 + 0.3 * random());
  function run(draft, evalCase, arm, repeat) {
    const count = (word) => draft.files[0].bytes.toString().split(word).length - 1;
    const gain = 0.15 * count("Rule") + (working.includes(evalCase) ? 0.3 * count("Memo") : 0);
    const chance = Math.min(1, chances[evalCase.id] + gain);
    // A run's criteria stand and fall together: each that holds makes the next more likely to.
    let met = 0;
    for (let tried = 0; tried < CRITERIA; tried++)
      if (random() < (chance * CONCENTRATION + met) / (CONCENTRATION + tried)) met++;
    const result = {
      status: met === CRITERIA ? "passed" : "failed",
      score: met / CRITERIA,
      loaded: true,
      grades: [],
    };
    return { caseId: evalCase.id, arm, repeat, ...result };
  }

  const attempt = { rounds: [] };
  const search = {
    ...{ start, working, maxRounds: ROUNDS, gate: async () => undefined, canAfford: () => true, save() {} },
    measure: async (draft) =>
      working.flatMap((each) =>
        Array.from({ length: WORKING_REPEATS }, (_, index) => run(draft, each, "candidate", index + 1)),
      ),
    propose: async (_, { length }) => ({
      edits: [{ path: "SKILL.md", old: "", new: `${editor(length)}.\n` }],
      why: "",
    }),
  };
  await searchEdits(search, attempt);
  const best = bestDraft(start, attempt.rounds);
  if (best === start) return false;

  const runs = [];
  for (let repeat = 1; ; repeat++) {
    runs.push(
      ...heldOut.flatMap((each) => [
        run(start, each, "baseline", repeat),
        run(best, each, "candidate", repeat),
      ]),
    );
    const report = reportOf(heldOut, runs, { maxRounds: HELD_OUT_REPEATS });
    if (report.recommendation !== "review" || repeat === HELD_OUT_REPEATS)
      return judge("score", report).holds;
  }
}

it.for([
  ["whose edits do nothing", () => "Nothing", 0, 0.1],
  ["that memorises the working cases, in words that are not seen as copied", () => "Memo", 0, 0.1],
  ["whose every other edit gains 15 points", (index) => (index % 2 ? "Rule" : "Nothing"), 0.8, 1],
])(
  "an editor %s lands as often as it should",
  { timeout: 600_000 },
  async ([, editor, least, most], { annotate }) => {
    let state = 1;
    const random = () => {
      state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
      return state / 2 ** 32;
    };
    let landed = 0;
    for (let skill = 0; skill < SKILLS; skill++) if (await lands(editor, random)) landed++;
    await annotate(`${landed} of ${SKILLS}`);
    expect(landed / SKILLS).toBeGreaterThanOrEqual(least);
    expect(landed / SKILLS).toBeLessThanOrEqual(most);
  },
);
