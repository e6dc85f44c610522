import { BookOpen, Compass, type LucideIcon, PenLine } from "lucide-react";
import type { ReactNode } from "react";
import { useLibrary } from "../server/reads.ts";
import styles from "./starters.module.css";

const MOST_SKILLS = 2;

interface Starter {
  icon: LucideIcon;
  title: string;
  about: string;
  message: string;
}

const ALWAYS: Starter[] = [
  {
    icon: Compass,
    title: "Look around",
    about: "See how this project is laid out, built and tested.",
    message: "How is this project laid out, built and tested?",
  },
  {
    icon: PenLine,
    title: "Write a skill",
    about: "Turn something that you do often into a skill.",
    message: "Write a skill for ",
  },
];

/** Suggested first messages, including the most used skills. Picking one fills the message field and sends nothing. */
export function Starters({ onPick }: { onPick(message: string): void }): ReactNode {
  const skills = (useLibrary().data?.skills ?? [])
    .filter(({ enabled, userInvocable, scope }) => enabled && userInvocable && scope !== "bundled")
    .sort((a, b) => b.loads - a.loads)
    .slice(0, MOST_SKILLS)
    .map(({ id, description }) => ({
      icon: BookOpen,
      title: `/${id}`,
      about: description,
      message: `/${id} `,
    }));
  return (
    <div className={styles.starters}>
      {[...ALWAYS, ...skills].map(({ icon: Icon, title, about, message }) => (
        <button key={title} type="button" onClick={() => onPick(message)}>
          <Icon />
          <strong className="clip">{title}</strong>
          <span className="small muted">{about}</span>
        </button>
      ))}
    </div>
  );
}
