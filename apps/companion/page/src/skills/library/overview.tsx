import type { CatalogSummary } from "@metier/sdk";
import { BookOpen, Download, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useLibrary } from "../../server/reads.ts";
import { bytes, count, number } from "../../text/words.ts";
import { Button } from "../../ui/button.tsx";
import { Figure, Figures, Meter } from "../../ui/figures.tsx";
import { Bar, Page, Scroll, Section } from "../../ui/pane.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { HAS_STATUS, type Listed } from "../list/filters.ts";
import { Audit } from "./audit.tsx";
import { Installed } from "./installed.tsx";
import { LeftOut } from "./left-out.tsx";
import { Warnings } from "./warnings.tsx";

/** The library as a whole: what to do next, what it costs, and what is left out. */
export function Overview({ onAdd }: { onAdd(way: "install" | "new"): void }): ReactNode {
  return (
    <>
      <Bar title="Overview" back="/skills" />
      <Scroll label="Overview">
        <Loaded query={useLibrary()}>
          {({ skills, diagnostics, catalog }) => (
            <Page>
              {skills.every(({ scope }) => scope === "bundled") && <Welcome onAdd={onAdd} />}
              <Totals skills={skills} />
              <Warnings skills={skills} diagnostics={diagnostics} />
              <Audit size={skills.length} />
              <Catalog {...catalog} />
              <Installed />
              <LeftOut />
            </Page>
          )}
        </Loaded>
      </Scroll>
    </>
  );
}

function Welcome({ onAdd }: Parameters<typeof Overview>[0]): ReactNode {
  const actions = (
    <>
      <Button kind="primary" icon={Download} onClick={() => onAdd("install")}>
        Install from a URL
      </Button>
      <Button icon={Plus} onClick={() => onAdd("new")}>
        Write one
      </Button>
    </>
  );
  return (
    <div className="card">
      <Empty icon={BookOpen} title="Add your first skill" actions={actions}>
        A skill is know-how in Markdown, which the model loads when a task calls for it. Any that you keep in{" "}
        <code>.claude/skills</code> or <code>.agents/skills</code> appear here by themselves.
      </Empty>
    </div>
  );
}

function Totals({ skills }: { skills: Listed[] }): ReactNode {
  const tally = (test: (skill: Listed) => boolean): string => number(skills.filter(test).length);
  return (
    <Figures>
      <Figure label="Skills" note={`${tally(HAS_STATUS.disabled)} disabled`}>
        {number(skills.length)}
      </Figure>
      <Figure label="Used" note="at least once">
        {tally(({ loads }) => loads > 0)}
      </Figure>
      <Figure label="Verified" note="as they are now">
        {tally(HAS_STATUS.verified)}
      </Figure>
      <Figure label="On trial" note={<Link href="/trials">Open the inbox</Link>}>
        {tally(HAS_STATUS.trial)}
      </Figure>
    </Figures>
  );
}

function Catalog({ size, budget, tokens, listed, omitted, shortened }: CatalogSummary): ReactNode {
  const aside = (
    <span className="small muted">
      {bytes(size)} of {bytes(budget)}
    </span>
  );
  return (
    <Section title="Catalog" aside={aside}>
      <Meter label="Share of the catalog's budget" value={size} most={budget} />
      <p className="muted">
        Every request lists {count(listed, "skill")} to the model, in about {count(tokens, "token")}.
        {shortened && " Descriptions are shortened to fit."}
        {omitted > 0 && ` It finds ${number(omitted)} more by searching.`}
      </p>
    </Section>
  );
}
