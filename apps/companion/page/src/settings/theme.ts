import { createStore } from "../store.ts";

const KEY = "theme";

export const THEMES = [
  ["system", "System"],
  ["light", "Light"],
  ["dark", "Dark"],
] as const;

type Theme = (typeof THEMES)[number][0];

export const theme = createStore<Theme>(
  THEMES.find(([name]) => name === localStorage.getItem(KEY))?.[0] ?? "system",
);

/** Draws the page in the chosen theme from now on, and remembers each new choice. */
export function applyTheme(): void {
  document.documentElement.dataset.theme = theme.get();
  theme.subscribe(() => {
    document.documentElement.dataset.theme = theme.get();
    localStorage.setItem(KEY, theme.get());
  });
}
