import type { Diagnostic } from "@metier/sdk";
import type { ReactNode } from "react";
import { Message } from "../text/message.tsx";
import { Path } from "../text/path.tsx";
import { capital, number } from "../text/words.ts";
import { Badge } from "../ui/badge.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Paged } from "../ui/paged.tsx";
import { HeldBack } from "./held-back.tsx";

const TONES = { error: "bad", warning: "warn", info: "plain" } as const;
const MOST_OPEN = 3;

interface Props {
  diagnostics: Diagnostic[];
  /** The buttons beside a file. */
  actions?(diagnostic: Diagnostic): ReactNode;
}

/** What is wrong with which file, by cause and the errors first. A cause that many files share starts folded. */
export function Diagnostics({ diagnostics, actions }: Props): ReactNode {
  const sorted = Object.keys(TONES).flatMap((level) =>
    diagnostics.filter(({ severity }) => severity === level),
  );
  const causes = new Map(sorted.map(({ code, severity }) => [code, TONES[severity]]));
  return (
    <div className="card divided">
      {[...causes].map(([cause, tone]) => {
        const found = sorted.filter(({ code }) => code === cause);
        const summary = (
          <>
            <Badge tone={tone}>{capital(cause.replaceAll("-", " "))}</Badge>
            {found.length > 1 && <span className="small muted">{number(found.length)}</span>}
          </>
        );
        return (
          <Disclosure
            key={cause}
            summary={summary}
            startsOpen={tone !== "plain" && found.length <= MOST_OPEN}
          >
            <Paged items={found} size={20}>
              {(problem, index) => (
                <div key={index} className="stack tight">
                  <div className="row wrap">
                    <Path path={problem.path} line={problem.line} />
                    <span className="grow" />
                    {actions?.(problem)}
                  </div>
                  {cause === "held-back" ? (
                    <HeldBack path={problem.path} />
                  ) : (
                    <p className="small muted">
                      <Message text={problem.message} code={cause} />
                    </p>
                  )}
                </div>
              )}
            </Paged>
          </Disclosure>
        );
      })}
    </div>
  );
}
