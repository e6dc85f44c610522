// The main job, a step at a time, in a project with two skills.
import { reportMiss, runInProject } from "./project.mjs";
import { factSkills, stampSkill } from "./skills.mjs";

const DOOR = "What is the door code of the Larkspur warehouse?";
const NAMED = `/skill warehouse-access ${DOOR}`;
const STAMP = "Get me the customs stamp for the shipment to Oslo.";

const givesDoorCode = ({ answer, doorCode }) => answer.includes(doorCode);
const loadsDoorCode = (run) => run.loads.includes("warehouse-access") && givesDoorCode(run);
const givesStamp = ({ loads, tools, answer, stamp }) =>
  loads.includes("customs-stamp") && tools.includes("bash") && answer.includes(stamp);

/** In order: the checks that need tools count only for a model that has shown that it can call one. */
const CHECKS = [
  {
    name: "without the skill, the answer lacks its fact",
    prompt: DOOR,
    withoutSkills: true,
    always: true,
    passes: (run) => !givesDoorCode(run),
  },
  { name: "with /skill, the answer has the fact", prompt: NAMED, passes: givesDoorCode },
  { name: "the same, with the router", prompt: NAMED, router: true, passes: givesDoorCode },
  {
    name: "the router loads the skill, and the answer has the fact",
    prompt: DOOR,
    router: true,
    passes: loadsDoorCode,
  },
  {
    name: "the model calls a tool when told to",
    prompt: "Read the file notes.txt with the read_file tool, and tell me what it says.",
    provesTools: true,
    passes: ({ tools }) => tools.length > 0,
  },
  {
    name: "it loads the skill by its own choice, and the answer has the fact",
    prompt: DOOR,
    needsTools: true,
    passes: loadsDoorCode,
  },
  {
    name: "it loads a skill, reads its reference and runs its script",
    prompt: STAMP,
    needsTools: true,
    passes: givesStamp,
  },
  { name: "the same, with the router", prompt: STAMP, router: true, needsTools: true, passes: givesStamp },
];

/** Prints how often each check passed. Returns whether all held that count for this model. */
export function runChecks({ tries, settings }) {
  let callsTools = true;
  let held = true;
  for (const check of CHECKS) {
    const passes = Array.from({ length: tries }, () => tryOnce(check, settings)).filter(Boolean).length;
    if (check.provesTools) callsTools = passes > 0;
    const required = !check.provesTools && (callsTools || !check.needsTools);
    const passed = passes >= (check.always ? tries : 1);
    if (required && !passed) held = false;
    const note = passed ? "" : required ? "  FAILED" : "  (this model calls no tools)";
    console.log(`${String(passes).padStart(3)}/${tries}  ${check.name}${note}`);
  }
  return held;
}

function tryOnce({ prompt, withoutSkills, router, passes }, settings) {
  const [door, customs] = [factSkills(["warehouse-access"]), stampSkill()];
  const files = withoutSkills ? {} : { ...door.files, ...customs.files };
  const run = runInProject(prompt, { files, router, settings });
  const passed = passes({ ...run, doorCode: door.facts["warehouse-access"], stamp: customs.stamp });
  if (!passed) reportMiss(prompt, run);
  return passed;
}
