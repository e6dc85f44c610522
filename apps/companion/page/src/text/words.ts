const UNITS = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3_600],
  ["minute", 60],
] as const;
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export function number(value: number): string {
  return value.toLocaleString("en");
}

export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function percent(rate: number): string {
  return `${Math.round(rate * 100)}%`;
}

/** A difference between two rates, with its sign. */
export function points(difference: number): string {
  return Math.round(difference * 100)
    .toLocaleString("en", { signDisplay: "exceptZero" })
    .replace("-", "−");
}

export function bytes(size: number): string {
  return size < 1024 ? `${size} B` : `${number(Math.round(size / 102.4) / 10)} KB`;
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function ago(time: string, now: number): string {
  const seconds = (now - Date.parse(time)) / 1000;
  const unit = UNITS.find(([, length]) => seconds >= length);
  return unit ? relative.format(-Math.floor(seconds / unit[1]), unit[0]) : "just now";
}

export function lastName(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path;
}

export function fromHome(path: string, home?: string): string {
  return home && path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

/** Spells out the characters that would hide or reorder what a person is about to approve. */
export function escapeInvisible(text: string): string {
  return text.replace(/\r(?!\n)|[^\P{Cc}\t\n\r]|\p{Cf}/gu, (character) => {
    const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    return `⟨U+${code}⟩`;
  });
}
