import { basename, dirname, join } from "node:path";
import { MetierError } from "@metier/core";
import { creatorOf, isEval, isWithin, readSkillFiles, type Skill } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import { type Intent, intentOf } from "../apply/intent.ts";
import type { LibraryView } from "../discovery/view.ts";
import type { Folders } from "../folders/folders.ts";
import { normalId, type OwnScope, realPath, type SkillPlace, shownPath } from "../folders/places.ts";
import { inspectSkill, type SkillState } from "../history/state.ts";
import type { ChangeContext } from "./context.ts";
import { edited, type TextEdit } from "./edit.ts";
import { skillsNamed } from "./find.ts";
import { planIntents } from "./plan.ts";
import { domainRoot, type Revision, revised } from "./revise.ts";
import type { ChangePlan } from "./types.ts";

const MAX_NAME = 64;

/** A skill as an agent writes it. `name` is `domain/member` for a member. */
export interface AgentWrite extends Revision {
  name: string;
  scope?: OwnScope;
}

/** An agent's edit to one file of a skill that is there already. */
export interface AgentEdit extends TextEdit, Pick<AgentWrite, "name" | "scope"> {}

/** The plan of an agent's write. The skill itself comes last in `skills`, after any domain that it needs. */
export interface AgentWritePlan extends ChangePlan {
  id: string;
  /** It touches someone else's work, lands outside the project, or has a finding, so only a person may approve it. */
  needsPerson: boolean;
  /** There is a skill at that place already. */
  replaces: boolean;
  /** The id of a domain that is made for it from a template. */
  newDomain?: string;
  /** The path of a skill that will shadow it. */
  shadowedBy?: string;
}

/** Where to write a skill, and any skill with the same id in another scope. */
interface Target {
  state: SkillState;
  rival?: Skill;
}

/** Decides where a written skill lands, what it keeps, and whose work it touches. */
export async function planAgentWrite(
  context: ChangeContext,
  input: AgentWrite | AgentEdit,
  { notes = [], signal }: { notes?: readonly string[]; signal?: AbortSignal } = {},
): Promise<AgentWritePlan> {
  const { scope = "project" } = input;
  const view = await context.read();
  const id = idOf(view, input.name);
  const targetAt = async (place: SkillPlace, within?: string): Promise<Target> => {
    const named = skillsNamed(view, place.id);
    const own = named.find(
      (skill) => skill.scope === place.scope && (!within || isWithin(skill.path, within)),
    );
    return {
      state: await inspectSkill(context, own ?? place, signal),
      rival: named[0] === own ? undefined : named[0],
    };
  };

  const parent = id.includes("/") ? dirname(id) : undefined;
  const root = parent === undefined ? undefined : await targetAt(context.writtenPlace(parent, scope));
  const folder = root && folderOf(root.state.skill);
  const fresh = context.writtenPlace(id, scope);
  const target = await targetAt(
    folder ? { ...fresh, path: join(folder, basename(id), "SKILL.md") } : fresh,
    folder,
  );

  const needsRoot = root !== undefined && !root.state.present;
  const rootText = root?.rival ? undefined : domainRoot(dirname(id), basename(id));
  const targets = root && (needsRoot || !target.state.present) ? [root, target] : [target];
  const hidden = fresh.scope === "user" && target.rival?.scope !== "bundled" ? target.rival : undefined;
  const intents = [...(needsRoot ? [await intentAt(root, rootText)] : []), await intentAt(target, input)];
  const concerns = targets.flatMap((each) => concernsOf(context, view, each));
  const summary = `${target.state.present ? "Revise" : "Create"} the skill ${id}`;
  const proposal = { action: "write", author: "agent", summary, notes: [...notes, ...concerns] } as const;
  const plan = await planIntents(context, proposal, intents);
  const ownFolders = context.home ? [context.projectRoot] : view.roots.map(({ path }) => realPath(path));
  const leaves = plan.skills.some(
    (skill) => !ownFolders.some((own) => isWithin(skill.target ?? skill.path, own)),
  );
  const isUsers = intents.some(({ skill }) => skill.scope === "user");
  return {
    ...plan,
    id,
    needsPerson: isUsers || leaves || concerns.length > 0 || plan.findings.length > 0,
    replaces: target.state.present,
    newDomain: needsRoot && rootText ? dirname(id) : undefined,
    shadowedBy: hidden?.path,
  };
}

function idOf({ registry }: LibraryView, name: string): string {
  const existing = registry.get(name);
  const id = normalId(name);
  // "C++ tips" and "C# tips" have one slug, and the second would replace the first.
  const losesMeaning = /[+#]/.test(name) && existing?.id !== name;
  if (existing && !losesMeaning) return existing.id;
  const parts = id.split("/");
  const refuse = (why: string) => new MetierError("bad-name", `That name will not do: ${why}.`);
  if (parts.includes("") || losesMeaning)
    throw refuse('use letters, digits and hyphens, as in "release-notes" or "site-shop/orders"');
  if (parts.some((part) => [...part].length > MAX_NAME)) throw refuse(`keep it to ${MAX_NAME} characters`);
  if (parts.slice(1).includes("evals")) throw refuse("a skill's evals/ folder is the user's");
  if (parts.length > 2 && !registry.get(dirname(id))) throw refuse(`write ${dirname(id)} first`);
  return id;
}

function folderOf({ id, path, shape }: SkillPlace): string {
  if (shape !== "card") return dirname(path);
  throw new MetierError(
    "bad-name",
    `${id} is a single file, so it can have no members. Choose another name.`,
  );
}

/** A skill that will hide another starts as its copy, so that nothing of the other is dropped unseen. */
async function intentAt(
  { state, rival }: Target,
  revision: Revision | TextEdit | undefined,
): Promise<Intent> {
  const inherited = rival && !state.present ? copyOf(rival) : undefined;
  const base = inherited ?? state.files;
  let files = base;
  if (revision)
    files =
      "edit" in revision ? await edited(state.skill, base, revision) : revised(state.skill, base, revision);
  const intent = intentOf({ action: "write", author: "agent" }, { state, files });
  return { ...intent, against: revision && inherited && [...inherited, ...state.files.filter(isEval)] };
}

function copyOf(skill: Skill): TreeFile[] {
  return readSkillFiles(skill)
    .files.filter((file) => !isEval(file))
    .map((file) => (file.path === basename(skill.path) ? { ...file, path: "SKILL.md" } : file));
}

/** How a write affects skills that the agent did not create. */
function concernsOf(folders: Folders, { registry }: LibraryView, { state, rival }: Target): string[] {
  const { id } = state.skill;
  if (state.present) return creatorOf(state.versions) === "agent" ? [] : [`The agent did not create ${id}.`];
  if (!rival)
    return state.files.some((file) => !isEval(file))
      ? [`The folder of ${id} holds other files, which become its own.`]
      : [];
  const members = registry.childrenOf(id).map((member) => member.id);
  const also = members.length > 0 ? ` Its members: ${members.join(", ")}.` : "";
  return [
    `There is already a ${id} at ${shownPath(folders, rival.path)}, and one will hide the other.${also}`,
  ];
}
