import type { FetchedSource } from "@metier/sdk";
import { type ReactNode, useState } from "react";
import { Diagnostics } from "../plans/diagnostics.tsx";
import { useLibrary } from "../server/reads.ts";
import { matching } from "../text/matching.ts";
import { count, escapeInvisible, number } from "../text/words.ts";
import { Badge } from "../ui/badge.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Check } from "../ui/form.tsx";
import { Paged } from "../ui/paged.tsx";
import styles from "./offers.module.css";

const MOST_UNFILTERED = 6;

interface Props {
  source: Omit<FetchedSource, "plan">;
  picked: string[];
  onPick(ids: string[]): void;
  /** Further choices, which stay above the list. */
  children: ReactNode;
}

/** The skills that a source has, to pick from. */
export function Offers({ source, picked, onPick, children }: Props): ReactNode {
  const { commit, diagnostics } = source;
  // A plugin that the source holds is there already, as its skills.
  const plugins = source.plugins.filter((plugin) => !plugin.skills);
  const skills = [
    ...source.skills.map((skill) => ({ ...skill, plugin: undefined })),
    ...plugins.map((plugin) => ({
      id: plugin.id,
      description: plugin.problem ?? plugin.description,
      members: [],
      plugin,
    })),
  ];
  const [query, setQuery] = useState("");
  const had = new Set(useLibrary().data?.skills.map(({ id }) => id));
  const shown = matching(skills, query);
  const chosen = new Set(picked);
  const pick = (offers: typeof skills, wanted: boolean): void => {
    const ids = new Set(offers.map(({ id }) => id));
    onPick([...picked.filter((id) => !ids.has(id)), ...(wanted ? ids : [])]);
  };
  return (
    <>
      <p className="muted">
        {count(source.skills.length, "skill")}
        {plugins.length > 0 && ` and ${count(plugins.length, "plugin")}`} in <code>{source.source}</code>
        {commit && (
          <>
            {" "}
            at <code>{commit.slice(0, 7)}</code>
          </>
        )}
      </p>
      <div className={styles.choices}>
        {skills.length > MOST_UNFILTERED && (
          <input
            type="search"
            aria-label="Filter"
            placeholder="Filter"
            value={query}
            onChange={({ target }) => setQuery(target.value)}
          />
        )}
        {children}
      </div>
      <div className="card divided">
        {shown.length === 0 && <p className="muted">None of them has these words.</p>}
        {shown.length > 1 && (
          <Check checked={shown.every(({ id }) => chosen.has(id))} onChange={(wanted) => pick(shown, wanted)}>
            <span className="muted">All {number(shown.length)}</span>
          </Check>
        )}
        <Paged items={shown}>
          {(offer) => (
            <Check key={offer.id} checked={chosen.has(offer.id)} onChange={(wanted) => pick([offer], wanted)}>
              <span className="row wrap">
                <strong>{offer.id}</strong>
                {offer.members.length > 0 && <Badge>{count(offer.members.length, "member")}</Badge>}
                {offer.plugin && <Badge>Plugin</Badge>}
                {offer.plugin?.source && (
                  <span className="muted">{escapeInvisible(offer.plugin.source)}</span>
                )}
                {had.has(offer.id) && <Badge>Name in use</Badge>}
              </span>
              <span className={styles.description}>{escapeInvisible(offer.description)}</span>
            </Check>
          )}
        </Paged>
      </div>
      {diagnostics.length > 0 && (
        <Disclosure summary={`${count(diagnostics.length, "file")} could not be offered`}>
          <Diagnostics diagnostics={diagnostics} />
        </Disclosure>
      )}
    </>
  );
}
