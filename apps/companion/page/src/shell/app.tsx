import { CircleAlert, KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { Redirect, Route, Switch, useLocation } from "wouter";
import { ChatScreen } from "../chat/screen.tsx";
import { MemoryScreen } from "../memory/screen.tsx";
import { useNotifications } from "../navigation/notifications.ts";
import { useShortcuts } from "../navigation/shortcuts.ts";
import { connection } from "../server/feed.ts";
import { useSettings, useWorkspace } from "../server/reads.ts";
import { WrongSettings } from "../settings/problem.tsx";
import { SettingsScreen } from "../settings/screen.tsx";
import { SkillsScreen } from "../skills/screen.tsx";
import { useStore } from "../store.ts";
import { TrialsScreen } from "../trials/screen.tsx";
import { Button } from "../ui/button.tsx";
import { ErrorBoundary } from "../ui/error-boundary.tsx";
import { Empty, Loaded, Spinner } from "../ui/states.tsx";
import { Toasts } from "../ui/toasts.tsx";
import styles from "./app.module.css";
import { Sidebar } from "./sidebar.tsx";

export function App(): ReactNode {
  const state = useStore(connection);
  const [location] = useLocation();
  const workspace = useWorkspace();
  useNotifications();
  useShortcuts();
  if (state === "refused") return <Refused />;
  return (
    <div className={styles.app}>
      <Sidebar />
      <main className={styles.main}>
        {state === "lost" && (
          <p className={styles.lost} role="alert">
            <Spinner /> Reconnecting. If metier-companion has stopped, start it again: nothing is lost.
          </p>
        )}
        <ErrorBoundary key={location.split("/")[1]} fallback={(error) => <Broken error={error} />}>
          <Loaded query={workspace}>
            {({ folder, home, problem }) =>
              // With the key, nothing that was typed or picked in one workspace follows to the next.
              problem ? <WrongSettings {...{ folder, home, problem }} /> : <Screens key={folder} />
            }
          </Loaded>
        </ErrorBoundary>
      </main>
      <Toasts />
    </div>
  );
}

function Screens(): ReactNode {
  return (
    <Switch>
      <Route path="/chat/:id?">{({ id }) => <ChatScreen id={id} />}</Route>
      <Route path="/skills/*?">{({ "*": id }) => <SkillsScreen id={id} />}</Route>
      <Route path="/trials/*?">{({ "*": id }) => <TrialsScreen id={id} />}</Route>
      <Route path="/memory" component={MemoryScreen} />
      <Route path="/settings" component={SettingsScreen} />
      <Route component={Start} />
    </Switch>
  );
}

function Start(): ReactNode {
  return (
    <Loaded query={useSettings()}>
      {({ model }) => <Redirect replace to={model ? "/chat/new" : "/settings"} />}
    </Loaded>
  );
}

function Refused(): ReactNode {
  return (
    <main className={styles.alone}>
      <Empty icon={KeyRound} title="This window has no key">
        Each launch has its own. Open the address that metier-companion printed when it started.
      </Empty>
    </main>
  );
}

function Broken({ error }: { error: Error }): ReactNode {
  return (
    <Empty
      icon={CircleAlert}
      title="This screen could not be drawn"
      actions={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      {error.message}
    </Empty>
  );
}
