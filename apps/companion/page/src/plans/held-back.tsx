import type { ReactNode } from "react";
import { Link } from "wouter";
import { useFindings } from "../server/reads.ts";
import { Disclosure } from "../ui/disclosure.tsx";
import { Loaded } from "../ui/states.tsx";
import { FindingList } from "./findings.tsx";

/** Why the skill at `path` is kept from the model, to be read before trusting its project. */
export function HeldBack({ path }: { path: string }): ReactNode {
  return (
    <>
      <p className="small muted">
        The gate blocks it, and this project is not trusted. Mend it, or trust the project in{" "}
        <Link href="/settings">Settings</Link>.
      </p>
      <Disclosure summary="What the gate found">
        <Found path={path} />
      </Disclosure>
    </>
  );
}

function Found({ path }: { path: string }): ReactNode {
  return <Loaded query={useFindings(path)}>{({ findings }) => <FindingList findings={findings} />}</Loaded>;
}
