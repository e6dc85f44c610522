import { type ReactNode, useState } from "react";
import { useAction } from "../server/action.ts";
import { refresh } from "../server/cache.ts";
import { api } from "../server/client.ts";
import { escapeInvisible, fromHome } from "../text/words.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Field, Form } from "../ui/form.tsx";
import { Failure } from "../ui/notice.tsx";
import { toast } from "../ui/toasts.tsx";
import { Group, Row, type Settings } from "./group.tsx";

const TRUST = {
  trusted: { tone: "good", word: "Trusted", hint: "This project's own settings and skills count in full." },
  untrusted: {
    tone: "plain",
    word: "Not trusted",
    hint: "Its settings cannot send, spend, run or grant anything, and skills that the gate blocks are held back.",
  },
  lapsed: {
    tone: "warn",
    word: "Lapsed",
    hint: "Its settings have changed since you trusted it. They do not count until you do so again.",
  },
} as const;

export function WorkspaceGroup({ settings }: { settings: Settings }): ReactNode {
  const { folder, projectRoot, home } = settings;
  const hint =
    folder === projectRoot
      ? undefined
      : `Its project, whose settings and memory it shares, is ${fromHome(projectRoot, home)}.`;
  return (
    <Group title="Workspace" about="The folder that the agent works in, with its own skills and memory.">
      <Folder current={fromHome(folder, home)} hint={hint} />
      <Trust key={settings.projectRoot} settings={settings} />
    </Group>
  );
}

export function Folder({ current, hint }: { current: string; hint?: string }): ReactNode {
  const [typed, setTyped] = useState<string>();
  const move = useAction(
    ["settings"],
    (folder: string) => api.settings.workspace.$post({ json: { folder } }),
    () => {
      setTyped(undefined);
      toast("Moved. The companion starts here from now on.");
      refresh();
    },
  );
  return (
    <Form onSubmit={() => move.mutate(typed ?? current)}>
      <Field
        label="Folder"
        required
        placeholder="~/code/shop"
        hint={hint}
        value={typed ?? current}
        onChange={setTyped}
      >
        <Button type="submit" busy={move.isPending} disabled={(typed ?? current) === current}>
          Move there
        </Button>
      </Field>
      <Failure error={move.error} />
    </Form>
  );
}

function Trust({ settings: { trust, grants } }: { settings: Settings }): ReactNode {
  const { tone, word, hint } = TRUST[trust.status];
  const trusted = trust.status === "trusted";
  const give = useAction(["settings"], () => api.settings.trust.$post({ json: { digest: trust.digest } }));
  const withdraw = useAction(["settings"], () => api.settings.distrust.$post());
  const action = trusted ? withdraw : give;
  return (
    <>
      <div className="stack">
        <Row
          title={
            <>
              Trust <Badge tone={tone}>{word}</Badge>
            </>
          }
          hint={hint}
        >
          <Button busy={action.isPending} onClick={() => action.mutate()}>
            {trusted ? "Withdraw trust" : "Trust this project"}
          </Button>
        </Row>
        {trust.settings.length > 0 && (
          <Listing
            caption={trusted ? "These count because of it:" : "These would count:"}
            lines={trust.settings.map(({ key, value }) => `${key}: ${value}`)}
          />
        )}
        <Failure error={give.error ?? withdraw.error} />
      </div>
      {grants.length > 0 && (
        <div className="stack">
          <Row
            title="Always allowed here"
            hint="These run without asking. Withdrawing them withdraws trust too."
          >
            <Button busy={withdraw.isPending} onClick={() => withdraw.mutate()}>
              Withdraw all
            </Button>
          </Row>
          <Listing lines={grants} />
        </div>
      )}
    </>
  );
}

function Listing({ caption, lines }: { caption?: string; lines: string[] }): ReactNode {
  return (
    <div className="stack tight">
      {caption && <p className="small muted">{caption}</p>}
      <pre className="well">{escapeInvisible(lines.join("\n"))}</pre>
    </div>
  );
}
