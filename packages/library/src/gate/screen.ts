import { basename } from "node:path";
import {
  type Diagnostic,
  type Finding,
  maskSecrets,
  readSkillFiles,
  type Skill,
  stampSkillFiles,
} from "@metier/skills";
import { scanFiles } from "./scan.ts";
import type { ScreeningCache, Screenings } from "./screenings.ts";

/** Why each blocked skill of a project that is not trusted is held back, by its path. Only changed skills are read. */
export async function screenProject(
  skills: readonly Skill[],
  cache: ScreeningCache,
  isAccepted: (skill: Skill) => Promise<boolean>,
): Promise<Map<string, Diagnostic>> {
  const held = new Map<string, Diagnostic>();
  const screened = skills.filter(({ scope }) => scope === "project");
  if (screened.length === 0) return held;

  const known = cache.read();
  const current: Screenings = new Map();
  let changed = false;
  for (const skill of screened) {
    const { path } = skill;
    // Stamped before it is read, so that an edit during the scan is seen the next time.
    const stamp = stampSkillFiles(skill);
    let screening = known.get(path);
    if (screening?.stamp !== stamp) {
      screening = { stamp, reason: await reasonToHold(skill) };
      changed = true;
    }
    current.set(path, screening);
    // A stranger's lock file may be broken, and a skill that is in doubt stays held back.
    if (screening.reason && !(await isAccepted(skill).catch(() => false)))
      held.set(path, { code: "held-back", severity: "warning", path, message: screening.reason });
  }
  if (changed) await cache.write(current);
  return held;
}

async function reasonToHold(skill: Skill): Promise<string> {
  // A linked SKILL.md is a linked skill, and discovery has already kept those inside the project.
  const isOwnLink = ({ rule, file }: Finding): boolean =>
    rule === "link-escape" && file === basename(skill.path);
  const { findings } = await scanFiles(readSkillFiles(skill), { blocksOnly: true });
  const block = findings.find((finding) => finding.severity === "block" && !isOwnLink(finding));
  if (!block) return "";
  return maskSecrets(
    `Held back: the gate blocks this skill (${block.rule} at ${block.file}:${block.line}) and the project is not trusted. See why with \`metier skill scan\`, then mend it or run \`metier trust\`.`,
  );
}
