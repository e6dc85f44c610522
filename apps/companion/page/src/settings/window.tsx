import type { ReactNode } from "react";
import { askToNotify, permission } from "../navigation/notifications.ts";
import { SHORTCUTS } from "../navigation/shortcuts.ts";
import { useStore } from "../store.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Segments } from "../ui/form.tsx";
import { Group, Row } from "./group.tsx";
import { THEMES, theme } from "./theme.ts";

export function WindowGroup(): ReactNode {
  const allowed = useStore(permission);
  return (
    <Group title="Window" about="Kept by this browser.">
      <Row title="Theme" hint="System follows your desktop.">
        <Segments label="Theme" value={useStore(theme)} options={THEMES} onChange={theme.set} />
      </Row>
      <Row
        title="Desktop notifications"
        hint={
          allowed === "denied"
            ? "The browser blocks them. Allow them in its settings for this site."
            : "For a waiting approval or a finished turn, while you are in another window."
        }
      >
        {allowed === "default" && <Button onClick={askToNotify}>Turn on</Button>}
        {allowed === "granted" && <Badge tone="good">On</Badge>}
        {allowed === "denied" && <Badge>Blocked</Badge>}
      </Row>
    </Group>
  );
}

export function KeysGroup(): ReactNode {
  return (
    <Group title="Keyboard" about="Tab reaches everything. These are quicker.">
      <dl className="stack">
        {SHORTCUTS.map(([keys, does]) => (
          <div key={does} className="row">
            <dt className="grow small">{does}</dt>
            <dd className="fixed">
              <kbd>{keys}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Group>
  );
}
