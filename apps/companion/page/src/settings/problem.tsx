import { type ReactNode, useState } from "react";
import type { SettingsProblem } from "../../../src/settings/problem.ts";
import { useAction } from "../server/action.ts";
import { refresh } from "../server/cache.ts";
import { api } from "../server/client.ts";
import { fromHome } from "../text/words.ts";
import { Button } from "../ui/button.tsx";
import { Field, Form } from "../ui/form.tsx";
import { Failure, Notice } from "../ui/notice.tsx";
import { Bar, Page, Scroll } from "../ui/pane.tsx";
import { Group, Row } from "./group.tsx";
import { Folder } from "./workspace.tsx";

interface Props {
  folder: string;
  home: string;
  problem: SettingsProblem;
}

/** Stands in for every screen while the settings cannot be read. */
export function WrongSettings({ folder, home, problem: { message, line } }: Props): ReactNode {
  return (
    <>
      <Bar title="Settings" />
      <Scroll label="Settings">
        <Page>
          <Notice tone="bad" role="alert">
            {message.replaceAll(`${home}/`, "~/")}
          </Notice>
          <Group title="Mend it" about="Metier does not guess at a setting, so it waits until this is right.">
            {line && <Line key={line.text} {...line} file={fromHome(line.file, home)} />}
            <Row
              title={line ? "Or use your editor" : "Use your editor"}
              hint="Save the file, then come back."
            >
              <Button onClick={() => refresh()}>Read it again</Button>
            </Row>
          </Group>
          <Group title="Or leave" about="Work in another folder. This one stays as it is.">
            <Folder current={fromHome(folder, home)} />
          </Group>
        </Page>
      </Scroll>
    </>
  );
}

function Line({ file, number, text: was }: NonNullable<SettingsProblem["line"]>): ReactNode {
  const [typed, setTyped] = useState(was);
  const mend = useAction(["settings"], (text: string) => api.settings.mend.$post({ json: { was, text } }));
  return (
    <Form onSubmit={() => mend.mutate(typed)}>
      <Field label={`Line ${number}`} hint={file} value={typed} onChange={setTyped} />
      <Failure error={mend.error} />
      <div className="row wrap">
        <Button onClick={() => mend.mutate("")}>Take the line out</Button>
        <span className="grow" />
        <Button type="submit" kind="primary" disabled={typed === was} busy={mend.isPending}>
          Save
        </Button>
      </div>
    </Form>
  );
}
