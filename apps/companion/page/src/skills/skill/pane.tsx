import type { ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import { skillUrl, useChoice } from "../../navigation/skill-url.ts";
import { Diagnostics } from "../../plans/diagnostics.tsx";
import { isRefused, type Read, useSkill } from "../../server/reads.ts";
import { Path } from "../../text/path.tsx";
import { capital, escapeInvisible } from "../../text/words.ts";
import { Decision } from "../../trials/decision.tsx";
import { Badge } from "../../ui/badge.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Paged } from "../../ui/paged.tsx";
import { Bar, Page, Scroll } from "../../ui/pane.tsx";
import { StatusBadges } from "../../ui/skill-badges.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Tabs } from "../../ui/tabs.tsx";
import { Markdown } from "../../viewers/markdown.tsx";
import { FilePlaces } from "../../viewers/markdown-link.tsx";
import { AuditNotice } from "../library/audit.tsx";
import { Actions } from "./actions.tsx";
import { Editor } from "./editor.tsx";
import { Files } from "./files.tsx";
import styles from "./pane.module.css";
import { SkillStats } from "./stats.tsx";
import { Timeline } from "./timeline.tsx";
import { UnavailableSkill } from "./unavailable.tsx";

export type Skill = Read<typeof useSkill>;

export function SkillPane({ id }: { id: string }): ReactNode {
  const query = useSkill(id);
  const [params] = useSearchParams();
  const { at } = useChoice();
  const path = params.get("edit");
  if (path) return <Editor key={path} id={id} path={path} />;
  const refused = isRefused(query) || Boolean(at && query.data && query.data.path !== at);
  const skill = refused ? undefined : query.data;
  return (
    <>
      <Bar title={id} back="/skills" beside={skill && <StatusBadges {...skill} />}>
        {skill && <Actions skill={skill} />}
      </Bar>
      <Scroll label="Skill">
        {refused ? (
          <UnavailableSkill id={id} lastPath={at ?? query.data?.path} reason={query.error?.message} />
        ) : (
          <Loaded query={query}>{(skill) => <Details skill={skill} />}</Loaded>
        )}
      </Scroll>
    </>
  );
}

function Details({ skill }: { skill: Skill }): ReactNode {
  const { id, description, scope, path, parent, body, members, resources, hides, diagnostics } = skill;
  const places = new Map(resources.map((file) => [encodeURI(file), skillUrl(id, { tab: "files", file })]));
  const [params] = useSearchParams();
  const editable = scope !== "bundled";
  const tabs = [
    {
      name: "instructions",
      content: body.trim() ? (
        <FilePlaces value={places}>
          <Markdown text={body} />
        </FilePlaces>
      ) : (
        <Notice>It has a description, and no instructions.</Notice>
      ),
    },
    { name: "files", content: <Files id={id} editable={editable} /> },
    ...(members.length > 0
      ? [{ name: "members", size: members.length, content: <Members ids={members} /> }]
      : []),
    ...(editable ? [{ name: "history", content: <Timeline id={id} /> }] : []),
  ];
  const open = tabs.find(({ name }) => name === params.get("tab")) ?? tabs[0];
  return (
    <Page>
      {params.get("from") === "audit" && <AuditNotice path={path} />}
      <div className="stack">
        <p className={styles.description}>{escapeInvisible(description)}</p>
        <p className="row wrap small muted">
          <Badge>{capital(scope)}</Badge>
          <Path path={path} />
          {parent && (
            <span>
              in <Link href={skillUrl(parent)}>{parent}</Link>
            </span>
          )}
        </p>
        {hides.map((other) => (
          <p key={other.path} className="small muted">
            It hides the {other.scope} skill of the same name, at{" "}
            <Link href={skillUrl(id, { scope: other.scope, at: other.path })}>
              <Path path={other.path} />
            </Link>
          </p>
        ))}
      </div>
      <div className="stack">
        {skill.status === "trial" && (
          <div className={styles.trial}>
            <p>
              <strong>On trial.</strong> Promote it to keep it, or revert to what you had before.
            </p>
            <div className="row">
              <Decision id={id} verdict={skill.verdict} />
            </div>
          </div>
        )}
        <SkillStats skill={skill} />
      </div>
      {diagnostics.length > 0 && <Diagnostics diagnostics={diagnostics} />}
      <div className={styles.parts}>
        <Tabs
          label="Parts of the skill"
          tabs={tabs.map((each) => ({ ...each, href: skillUrl(id, { tab: each.name }) }))}
          open={open?.name}
        />
        {open?.content}
      </div>
    </Page>
  );
}

function Members({ ids }: { ids: string[] }): ReactNode {
  return (
    <div className="card divided">
      <Paged items={ids}>
        {(id) => (
          <p key={id}>
            <Link href={skillUrl(id)}>{id}</Link>
          </p>
        )}
      </Paged>
    </div>
  );
}
