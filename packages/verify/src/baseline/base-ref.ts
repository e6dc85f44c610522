import { basename, dirname, join, relative } from "node:path";
import { MetierError } from "@metier/core";
import { withTemporaryFolder } from "@metier/evals";
import type { LibraryView } from "@metier/library";
import { isWithin, readSkillFiles, realPathOf, type Skill, SkillLoader } from "@metier/skills";
import { evalPlaceOf } from "../cases/files.ts";
import type { SkillContent } from "../compare/arm.ts";
import { extentOf } from "../family.ts";
import { type Commit, openCommit, type Repository } from "./commit.ts";

/** A skill of the ref. With links resolved, it took up `extent` and its text was in `file`, both from the project's root. */
interface Former {
  skill: Skill;
  extent: string;
  file: string;
}

/** The project as it was at a git ref, for a machine that has no history. */
export interface BaseRef {
  ref: string;
  /** Whether this file, or anything in this folder, differs from the ref. Untracked files count. */
  touches(path: string): boolean;
  /** Whether any of a skill's files, or of its cases, differs from the ref. */
  touchesSkill(skill: Skill): boolean;
  /** Whether a skill is where it was, with another eval file. */
  hasOtherCases(skill: Skill): boolean;
  /** Whether a skill may be other than at the ref: it is new, has moved, or has a file that differs. */
  mayDiffer(skill: Skill): boolean;
  /** The skills of the ref that none of these carries on. */
  missingFrom(skills: readonly Skill[]): Skill[];
  /** A skill as it was at the ref, under whichever name and wherever it was. */
  contentOf(skill: Skill): Promise<SkillContent | undefined>;
  /** Every file that git tracks, or that differs from the ref. */
  files(): Promise<string[]>;
  /** The same ref, with the skills that another library's folders had there. */
  seenFrom(view: LibraryView): Promise<BaseRef>;
}

/** Reads the project's skills at a ref. */
export async function openBaseRef(repository: Repository, view: LibraryView, ref: string): Promise<BaseRef> {
  return baseRefOf(await openCommit(repository, ref), repository.cwd, view, ref);
}

async function baseRefOf(
  commit: Commit,
  projectRoot: string,
  view: LibraryView,
  ref: string,
): Promise<BaseRef> {
  const formers = await skillsAt(commit, projectRoot, view);
  const byId = new Map(formers.map((former) => [former.skill.id, former]));
  const byFile = new Map(formers.map((former) => [former.file, former]));
  const changed = commit.changed.map((path) => join(projectRoot, path));
  const touches = (path: string): boolean => changed.some((file) => isWithin(file, path));
  // A card's cases lie beside it.
  const touchesSkill = (skill: Skill): boolean =>
    [extentOf(skill), skill.path, dirname(evalPlaceOf(skill).cases)].map(realPathOf).some(touches);
  const fileOf = ({ path }: Skill): string => relative(projectRoot, realPathOf(path));
  const isInside = (skill: Skill): boolean => isWithin(extentOf(skill), projectRoot);

  function formerOf(skill: Skill): Former | undefined {
    if (!isInside(skill)) return undefined;
    const file = fileOf(skill);
    const former = byId.get(skill.id) ?? byFile.get(commit.renamedFrom.get(file) ?? file);
    // A member's files are put where it is now, which takes the same shape.
    return skill.parent && former?.skill.shape !== skill.shape ? undefined : former;
  }

  return {
    ref,
    touches,
    touchesSkill,
    hasOtherCases: (skill) =>
      formerOf(skill)?.file === fileOf(skill) && touches(realPathOf(evalPlaceOf(skill).cases)),
    files: async () => [...(await commit.tracked()).map((path) => join(projectRoot, path)), ...changed],
    seenFrom: (other) => baseRefOf(commit, projectRoot, other, ref),
    mayDiffer(skill) {
      const former = formerOf(skill);
      // A skill that git ignores is no change, and neither is one outside the repository.
      const isOther = former
        ? former.file !== fileOf(skill)
        : changed.some((path) => isWithin(skill.path, path));
      return isOther || touchesSkill(skill);
    },
    missingFrom(skills) {
      const carriedOn = new Set(skills.map(formerOf));
      return formers.filter((former) => !carriedOn.has(former)).map(({ skill }) => skill);
    },
    async contentOf(skill) {
      if (!isInside(skill))
        throw new MetierError(
          "outside-repository",
          `${skill.id} is not in this repository. Verify it without a base.`,
        );
      const former = formerOf(skill);
      if (!former) return undefined;
      const {
        extent,
        file,
        skill: { shape, path },
      } = former;
      return withTemporaryFolder(async (folder) => {
        await commit.checkOut(folder, (each) => each === file || isWithin(each, extent));
        const main = join(folder, extent, shape === "card" ? "" : basename(path));
        const { files } = readSkillFiles({ path: main, shape });
        return shape === skill.shape ? { files } : { files, standIn: former.skill };
      });
    },
  };
}

/** The skills that the real loader finds at a commit, in those of the library's folders that the project holds. */
function skillsAt(commit: Commit, projectRoot: string, { roots }: LibraryView): Promise<Former[]> {
  return withTemporaryFolder(async (folder) => {
    // A link can lead from a skills folder to anywhere in the repository.
    await commit.checkOut(folder, (path, isLink) => isLink || /\.md$/i.test(path));
    const inside = roots
      .filter(({ path }) => isWithin(path, projectRoot))
      .map((root) => ({ ...root, path: join(folder, relative(projectRoot, root.path)) }));
    return new SkillLoader({ roots: inside, confineTo: folder })
      .load()
      .all()
      .filter((skill) => isWithin(extentOf(skill), folder))
      .map((skill) => ({
        skill: { ...skill, path: join(projectRoot, relative(folder, skill.path)) },
        extent: relative(folder, extentOf(skill)),
        file: relative(folder, realPathOf(skill.path)),
      }));
  });
}
