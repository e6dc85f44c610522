import { Cpu, Folder } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { SCREENS } from "../navigation/screens.ts";
import { useChats, useSettings, useTrials } from "../server/reads.ts";
import { lastName } from "../text/words.ts";
import mark from "../ui/logo.svg";
import styles from "./sidebar.module.css";

export function Sidebar(): ReactNode {
  const [location] = useLocation();
  const settings = useSettings().data;
  const approvals = useChats().data?.chats.filter(({ status }) => status === "waiting").length;
  const waiting: Record<string, number | undefined> = {
    Chat: approvals,
    Trials: useTrials().data?.trials.length,
  };
  const current = SCREENS.find(({ path }) => location.startsWith(path));
  return (
    <nav className={styles.sidebar} aria-label="Screens">
      <title>{`${approvals ? `(${approvals}) ` : ""}${current ? `${current.name} · ` : ""}Metier`}</title>
      <p className={styles.brand}>
        <img src={mark} alt="" width={24} height={24} />
        <span>Metier</span>
      </p>
      {SCREENS.map(({ name, path, icon: Icon }) => (
        <Link
          key={path}
          href={path}
          className={styles.screen}
          aria-current={path === current?.path ? "page" : undefined}
        >
          <Icon />
          <span className="grow">{name}</span>
          {Boolean(waiting[name]) && (
            <span className={styles.count} data-tone={name === "Chat" ? "warn" : "accent"}>
              {waiting[name]}
              <span className="unseen"> waiting</span>
            </span>
          )}
        </Link>
      ))}
      {settings && (
        <Link href="/settings" className={styles.place}>
          <span className="row">
            <Folder />
            <span className="clip">{lastName(settings.folder)}</span>
          </span>
          <span className="row">
            <Cpu />
            <span className="clip">{settings.model ?? "No model yet"}</span>
          </span>
        </Link>
      )}
    </nav>
  );
}
