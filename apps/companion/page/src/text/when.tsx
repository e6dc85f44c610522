import type { ReactNode } from "react";
import { createStore, useStore } from "../store.ts";
import { ago } from "./words.ts";

const now = createStore(Date.now());
setInterval(() => now.set(Date.now()), 30_000);

export function When({ time }: { time: string }): ReactNode {
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {ago(time, useStore(now))}
    </time>
  );
}
