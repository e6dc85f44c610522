import { basename, dirname } from "node:path";
import { parseSkillFile, slugOf } from "@metier/skills";
import type { Intent } from "../apply/intent.ts";
import type { LibraryView } from "../discovery/view.ts";
import type { Folders } from "../folders/folders.ts";
import { shownPath } from "../folders/places.ts";

/** What a person should know of how a skill will load once it is edited or brought back: under which id, if at all. */
export function loadNotes(folders: Folders, view: LibraryView, intent: Intent): string[] {
  const { registry } = view;
  const { state, skill } = intent;
  const domain = skill.id.includes("/") ? dirname(skill.id) : undefined;
  const loaded = registry.onDisk().find(({ path }) => path === skill.path);
  if (domain && !loaded && !registry.get(domain)) {
    const fate = skill.shape === "card" ? "it will not load" : `it will load as ${basename(skill.id)}`;
    return [
      `Its domain ${domain} is gone, so ${fate} until you bring that back: metier skill revert ${domain}`,
    ];
  }

  const [before, after] = [nameIn(state), nameIn(intent)];
  const isRenamed = state.present && after !== undefined && after !== before && !isNamedByPlace(intent);
  const id = isRenamed ? [domain, after].filter(Boolean).join("/") : skill.id;
  const rival = isRenamed || !state.present ? registry.get(id) : undefined;
  const staysOff = loaded && !view.isEnabled(loaded) ? ", and stays disabled" : "";
  return [
    id !== skill.id && `${skill.id} will be called ${id}${staysOff}.`,
    rival &&
      rival.path !== skill.path &&
      `There is already a ${id} at ${shownPath(folders, rival.path)}, and one will hide the other.`,
  ].flatMap((note) => note || []);
}

function nameIn({ skill, files }: Pick<Intent, "skill" | "files">): string | undefined {
  const main = files.find(({ path }) => path === basename(skill.path));
  const name = main && parseSkillFile(main.bytes, skill.path).metadata?.name;
  return name ? slugOf(name) : undefined;
}

// A domain and its plain files go by their places, whatever their frontmatter says.
function isNamedByPlace({ skill: { id, shape } }: Intent): boolean {
  return shape === "domain" || (shape === "card" && id.includes("/"));
}
