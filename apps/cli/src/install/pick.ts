import { type FetchedSource, MetierError } from "@metier/sdk";
import { wrongCall } from "../command.ts";
import { isPersonPresent } from "../terminal/consent.ts";
import { printAside } from "../terminal/output.ts";
import { clip } from "../terminal/table.ts";
import { oneLine, plainData, plural } from "../terminal/text.ts";
import { renderElsewhere, renderOffers } from "./render.ts";

/** Has a person choose among a source's skills, if it has several. */
export async function pickSkills(fetched: FetchedSource): Promise<string[]> {
  const { source, skills, plugins } = plainData(fetched);
  const elsewhere = plugins.filter((plugin) => plugin.source);
  if (skills.length === 1 && (elsewhere.length === 0 || !isPersonPresent())) {
    for (const line of renderElsewhere(fetched)) printAside(line);
    return skills.map(({ id }) => id);
  }
  const inventory =
    plural(skills.length, "skill") + (plugins.length > 0 ? ` and ${plural(plugins.length, "plugin")}` : "");
  if (!isPersonPresent()) {
    printAside(renderOffers({ skills, plugins }).join("\n"));
    throw wrongCall(
      `${source} has ${inventory}. Pick some with --skill <name>${skills.length > 0 ? ", or pass --all" : ""}.`,
    );
  }
  const { autocompleteMultiselect } = await import("@clack/prompts");
  const room = (id: string) => Math.max(20, (process.stderr.columns || 80) - id.length - 14);
  const choices = [
    ...skills,
    ...plugins.map((each) => ({ ...each, description: `Plugin. ${each.problem ?? each.description}` })),
  ];
  const texts = new Map(choices.map(({ id, description }) => [id, `${id} ${description}`.toLowerCase()]));
  const picked = await autocompleteMultiselect({
    message: `Which of these ${inventory}?`,
    options: choices.map(({ id, description }) => ({
      value: id,
      hint: clip(oneLine(description), room(id)),
    })),
    filter: (search, { value }) => texts.get(value)?.includes(search.toLowerCase()) ?? false,
    required: true,
    maxItems: 12,
    output: process.stderr,
  });
  if (Array.isArray(picked)) return picked;
  throw new MetierError("declined", "Nothing was changed.");
}
