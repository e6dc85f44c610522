import { Download, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "wouter";
import { InstallDialog } from "../install/install-dialog.tsx";
import { useLibrary } from "../server/reads.ts";
import { Button } from "../ui/button.tsx";
import { Bar, Split } from "../ui/pane.tsx";
import { Loaded } from "../ui/states.tsx";
import { LeftOutPane } from "./library/left-out.tsx";
import { Overview } from "./library/overview.tsx";
import { Finder } from "./list/finder.tsx";
import { NewSkillDialog } from "./new-skill.tsx";
import { SkillPane } from "./skill/pane.tsx";

export function SkillsScreen({ id }: { id?: string }): ReactNode {
  const library = useLibrary();
  const [params] = useSearchParams();
  const [dialog, setDialog] = useState<"install" | "new">();
  const close = (): void => setDialog(undefined);
  const list = (
    <>
      <Bar title="Skills">
        <Button icon={Download} onClick={() => setDialog("install")}>
          Install
        </Button>
        <Button icon={Plus} onClick={() => setDialog("new")}>
          New
        </Button>
      </Bar>
      <Loaded query={library}>{({ skills }) => <Finder skills={skills} current={id} />}</Loaded>
    </>
  );
  const front = params.has("left-out") ? <LeftOutPane /> : <Overview onAdd={setDialog} />;
  return (
    <>
      <Split list={list} picked={Boolean(id) || params.has("overview") || params.has("left-out")}>
        {id ? <SkillPane key={`${id} ${params.get("at")}`} id={id} /> : front}
      </Split>
      {dialog === "install" && <InstallDialog onClose={close} />}
      {dialog === "new" && <NewSkillDialog onClose={close} />}
    </>
  );
}
