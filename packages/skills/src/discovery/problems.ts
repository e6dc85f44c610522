import type { Diagnostic, Skill } from "../skill.ts";

const warning = (code: string, path: string, message: string): Diagnostic => ({
  code,
  severity: "warning",
  path,
  message,
});

/** What discovery has to say of a file or folder that it leaves out. */
export const problems = {
  missingFolder: (path: string) =>
    warning("missing-folder", path, "This skills folder does not exist. Correct its path, or create it."),
  unreadableFolder: (path: string, reason: string) =>
    warning(
      "unreadable",
      path,
      `Cannot list this folder (${reason}), so its skills are left out. Check that it is a folder you may read.`,
    ),
  danglingLink: (path: string) =>
    warning("dangling-link", path, "This link leads nowhere. Point it at a skill again, or delete it."),
  linkLoop: (path: string) =>
    warning("link-loop", path, "This link leads to a folder above itself and is not followed. Delete it."),
  linksOut: (path: string, target: string) =>
    warning(
      "links-out",
      path,
      `Held back: it links out of a project that is not trusted, to ${target}. Run \`metier trust\` to follow it.`,
    ),
  tooDeep: (path: string, levels: number) =>
    warning(
      "too-deep",
      path,
      `Folders more than ${levels} levels down are not searched. Move any skill below this one further up.`,
    ),
  tooWide: (path: string, folders: number) =>
    warning(
      "too-many-folders",
      path,
      `Stopped looking for skills here after ${folders} folders. Name a narrower folder, or remove links to large ones.`,
    ),
  secondSkillFile: (path: string, first: string) =>
    warning("shadowed", path, `Shadowed by ${first} in the same folder. Delete one of the two.`),
  misnamed: (path: string) =>
    warning("misnamed", path, "Not read as a skill. If it is one, rename it to SKILL.md."),
  notACard: (path: string): Diagnostic => ({
    code: "not-a-skill",
    severity: "info",
    path,
    message: "Not read as a skill. To make it one, give it frontmatter with a description.",
  }),
  shadowed: (skill: Skill, winner: Skill): Diagnostic => ({
    code: "shadowed",
    // A plugin often has a command of its skill's name, and that is not the user's to mend.
    severity: skill.plugin ? "info" : "warning",
    path: skill.path,
    message: `"${skill.id}" is shadowed by the ${winner.scope} skill at ${winner.path}.${skill.plugin ? "" : " Rename or remove one of them."}`,
  }),
  renamed: (skill: Skill, winner: Skill): Diagnostic => ({
    code: "shadowed",
    severity: "info",
    path: skill.path,
    message: `"${winner.id}" is the ${winner.scope} skill at ${winner.path}, so this one goes by ${skill.id}. Disable whichever you do not want.`,
  }),
  withParent: (member: Skill, cause: Diagnostic): Diagnostic => ({
    code: cause.code,
    severity: cause.severity,
    path: member.path,
    message: `"${member.id}" is left out with the skill that it belongs to. ${cause.message}`,
  }),
};
