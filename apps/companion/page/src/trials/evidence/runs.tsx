import type { Arm, Grade } from "@metier/sdk";
import { Check, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Transcript } from "../../chat/transcript.tsx";
import { type Read, useRuns } from "../../server/reads.ts";
import { capital, count, escapeInvisible } from "../../text/words.ts";
import { Badge } from "../../ui/badge.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Segments } from "../../ui/form.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Loaded } from "../../ui/states.tsx";
import { CodeBlock } from "../../viewers/code-block.tsx";
import styles from "./runs.module.css";

type Run = Read<typeof useRuns>["runs"][number];

const ARMS: Arm[] = ["baseline", "candidate"];
const SHORT_FILE = 1_000;
const TONES = { passed: "good", failed: "bad", error: "warn" } as const;

/** One repeat of a case, the two arms side by side. */
export function Runs({ verdictId, caseId }: { verdictId: string; caseId: string }): ReactNode {
  const [wanted, setWanted] = useState<string>();
  return (
    <Loaded query={useRuns(verdictId, caseId)}>
      {({ runs }) => {
        const repeats = [...new Set(runs.map(({ repeat }) => String(repeat)))];
        const shown = wanted ?? repeats[0] ?? "";
        return (
          <>
            {repeats.length > 1 && (
              <Segments
                label="Repeat"
                value={shown}
                options={repeats.map((repeat) => [repeat, `Run ${repeat}`])}
                onChange={setWanted}
              />
            )}
            <div className={styles.arms}>
              {ARMS.map((arm) => (
                <ArmRun
                  key={arm}
                  arm={arm}
                  run={runs.find((run) => run.arm === arm && String(run.repeat) === shown)}
                />
              ))}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

function ArmRun({ arm, run }: { arm: Arm; run?: Run }): ReactNode {
  return (
    <article className={styles.arm} aria-label={capital(arm)}>
      <header className="row wrap">
        <strong>{capital(arm)}</strong>
        {run && (
          <>
            <Badge tone={TONES[run.status]}>{capital(run.status)}</Badge>
            <span className="grow" />
            <span className="small muted">
              {count(run.tokens, "token")} · {(run.durationMs / 1000).toFixed(1)} s
            </span>
          </>
        )}
      </header>
      <div>
        {run ? <Transcript entries={run.entries} /> : <p className="muted">This run has not finished.</p>}
      </div>
      {run && run.files.length > 0 && (
        <section className="stack tight" aria-label="Files that changed">
          {run.files.map((file) => (
            <ChangedFile key={file.path} file={file} />
          ))}
        </section>
      )}
      <footer className="stack">
        {run?.expected && (
          <p className="small lines">
            <span className="muted">The grader was told to expect: </span>
            {run.expected}
          </p>
        )}
        {run?.problem && <Notice tone="warn">{run.problem}</Notice>}
        {run?.grades.map((grade, index) => (
          <GradeLine key={index} {...grade} />
        ))}
      </footer>
    </article>
  );
}

function ChangedFile({ file }: { file: Run["files"][number] }): ReactNode {
  const path = <code>{escapeInvisible(file.path)}</code>;
  if (!("text" in file))
    return (
      <p>
        {path} <span className="muted">{file.problem}.</span>
      </p>
    );
  return (
    <Disclosure summary={path} startsOpen={file.text.length <= SHORT_FILE}>
      <CodeBlock text={file.text} />
    </Disclosure>
  );
}

function GradeLine({ criterion, passed, evidence }: Grade): ReactNode {
  const Icon = passed ? Check : X;
  return (
    <div className={styles.grade}>
      <Icon
        className="toned"
        data-tone={passed ? "good" : "bad"}
        role="img"
        aria-label={passed ? "Held" : "Did not hold"}
      />
      <div>
        <p>{criterion}</p>
        <p className="muted">{evidence}</p>
      </div>
    </div>
  );
}
