import type { ReactNode } from "react";
import { useLibrary } from "../server/reads.ts";
import { count } from "../text/words.ts";
import mark from "../ui/logo.svg";
import styles from "./welcome.module.css";

export function Welcome(): ReactNode {
  const found = useLibrary().data?.skills.filter(({ scope }) => scope !== "bundled").length;
  return (
    <div className={styles.welcome}>
      <img src={mark} alt="" width={44} height={44} />
      <div className="stack tight">
        <h2>Welcome to Metier</h2>
        <p className="muted">
          Choose a model to begin.{" "}
          {found
            ? `It can use the ${count(found, "skill")} that you already have.`
            : "Everything else can wait."}
        </p>
      </div>
    </div>
  );
}
