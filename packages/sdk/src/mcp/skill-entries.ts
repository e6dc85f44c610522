import { messageOf } from "@metier/core";
import { describeSkill, type McpSkill, type McpSkills } from "@metier/mcp";
import type { Skill } from "@metier/skills";
import {
  filesOf,
  findFile,
  MAIN_FILE,
  readServedFile,
  type ServedSkills,
  STANDARD_PREFIX,
  skillsAfter,
} from "./skill-files.ts";

// The official client stops after 64 pages, and takes 10 MiB in one message.
const FILES_PER_PAGE = 5_000;

/** The offered skills, for the skills extension. One that breaks the standard is listed in its standard form. */
export function skillEntries(
  readLibrary: () => Promise<ServedSkills>,
  warn: (message: string) => void,
): McpSkills {
  return {
    async list(cursor) {
      const library = await readLibrary();
      const waiting = skillsAfter(library, cursor);
      const skills: McpSkill[] = [];
      let files = 0;
      for (const skill of waiting) {
        const asWritten = await entryOf(library, skill, false);
        const entry = "problem" in asWritten ? await entryOf(library, skill, true) : asWritten;
        if ("problem" in entry) {
          warn(`${skill.id} is left out of skills/list, but the skill tool has it: ${entry.problem}`);
          continue;
        }
        skills.push(entry);
        files += entry.resources.length;
        if (files >= FILES_PER_PAGE && skill !== waiting.at(-1)) return { skills, nextCursor: skill.id };
      }
      return { skills };
    },
    async get(uri) {
      const library = await readLibrary();
      const found = findFile(library, uri);
      if (found?.file !== MAIN_FILE) return undefined;
      const entry = await entryOf(library, found.skill, found.standard);
      return "uri" in entry && entry.uri === uri ? entry : undefined;
    },
  };
}

function entryOf(library: ServedSkills, skill: Skill, standard: boolean): ReturnType<typeof describeSkill> {
  // The extension counts the files of a skill's members among its own.
  function* filesBelow(owner: Skill, folder: string): Generator<[string, Uint8Array]> {
    for (const file of filesOf(library, owner))
      yield [folder + file, readServedFile({ skill: owner, file, standard })];
    for (const member of library.registry.childrenOf(owner.id))
      if (library.offered.includes(member))
        yield* filesBelow(member, `${member.id.slice(skill.id.length + 1)}/`);
  }
  return describeSkill((standard ? STANDARD_PREFIX : "") + skill.id, filesBelow(skill, "")).catch(
    (error) => ({ problem: messageOf(error) }),
  );
}
