import type { MemoryFact } from "@metier/sdk";
import { Brain, Plus, Search, Sparkles } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { useMemory } from "../server/reads.ts";
import { hasWords } from "../text/matching.ts";
import { count, number } from "../text/words.ts";
import { Button } from "../ui/button.tsx";
import { Segments } from "../ui/form.tsx";
import { Failure, Notice } from "../ui/notice.tsx";
import { Paged } from "../ui/paged.tsx";
import { Bar, Page, Scroll } from "../ui/pane.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { AddDialog } from "./dialogs.tsx";
import { FactRow } from "./fact.tsx";
import { Problems } from "./problems.tsx";
import styles from "./screen.module.css";

const VIEWS = [
  { view: "current", title: "Current", statuses: ["candidate", "learned"] },
  { view: "candidate", title: "Candidates", statuses: ["candidate"] },
  { view: "learned", title: "Learned", statuses: ["learned"] },
  { view: "withdrawn", title: "Withdrawn", statuses: ["withdrawn"] },
];

export function MemoryScreen(): ReactNode {
  const query = useMemory();
  const [adding, setAdding] = useState(false);
  const learn = useAction(["memory"], () => api.memory.learn.$post());
  const learning = learn.isPending ? "running" : query.data?.learning;
  return (
    <>
      <Bar title="Memory">
        <Button icon={Sparkles} busy={learning === "running"} onClick={() => learn.mutate()}>
          {learning === "running" ? "Reading chats…" : "Learn from chats"}
        </Button>
        <Button kind="primary" icon={Plus} onClick={() => setAdding(true)}>
          Add a fact
        </Button>
      </Bar>
      <Scroll label="Facts">
        <Loaded query={query}>
          {({ facts, threshold, diagnostics }) => (
            <Page>
              <div className={styles.notices}>
                <Failure error={learn.error} />
                {typeof learning === "object" && <Learned {...learning} />}
                <Problems inLedger={diagnostics} />
              </div>
              {facts.length > 0 ? (
                <Facts facts={facts} threshold={threshold} />
              ) : (
                <Empty icon={Brain} title="Nothing learned here yet">
                  Metier can read your finished chats for conventions and gotchas. {thresholdNote(threshold)}
                </Empty>
              )}
            </Page>
          )}
        </Loaded>
      </Scroll>
      {adding && (
        <AddDialog
          topics={query.data?.facts.map(({ topic }) => topic) ?? []}
          onClose={() => setAdding(false)}
        />
      )}
    </>
  );
}

function Facts({ facts, threshold }: { facts: MemoryFact[]; threshold: number }): ReactNode {
  const [chosen, choose] = useState("current");
  const [typed, setTyped] = useState("");
  const fits = hasWords(typed);
  const found = facts.filter(({ topic, statement }) => fits(`${topic} ${statement}`)).reverse();
  const views = VIEWS.map((each) => ({
    ...each,
    facts: found.filter(({ status }) => each.statuses.includes(status)),
  }));
  const shown = views.find(({ view }) => view === chosen)?.facts ?? [];
  return (
    <div className="stack">
      <div className="row wrap">
        <Segments
          label="Show"
          value={chosen}
          options={views.map(({ view, title, facts }) => [view, `${title} ${number(facts.length)}`])}
          onChange={choose}
        />
        <input
          type="search"
          className={styles.search}
          aria-label="Search facts"
          aria-keyshortcuts="/"
          placeholder="Search facts"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </div>
      {shown.length > 0 ? (
        <div className="card divided">
          <Paged items={shown}>{(fact) => <FactRow key={fact.id} fact={fact} />}</Paged>
        </div>
      ) : (
        <Empty icon={Search} title={typed ? "No fact here has those words" : "No facts here"} />
      )}
      <p className="small muted">{thresholdNote(threshold)}</p>
    </div>
  );
}

function Learned({
  read,
  unread,
  failures,
}: {
  read: number;
  unread: number;
  failures: string[];
}): ReactNode {
  if (failures.length > 0)
    return (
      <Notice tone="warn" role="alert">
        {number(unread)} of {count(read + unread, "chat")} could not be read.{" "}
        {[...new Set(failures)].join("\n")}
      </Notice>
    );
  return (
    <Notice tone={read > 0 ? "good" : "plain"} role="status">
      {read > 0 ? `Read ${count(read, "chat")}.` : "There is no finished chat that has not been read."}
    </Notice>
  );
}

function thresholdNote(threshold: number): string {
  return `A fact goes into a skill once it is seen in ${count(threshold, "session")}, or you confirm it.`;
}
