import { homedir } from "node:os";
import { sep } from "node:path";

// C0 and C1 controls but tab and newline, and the marks that reorder a line.
const CONTROL = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Makes outside text harmless to a terminal. A control character is shown, not dropped, so that nothing hides from a person. */
export function plain(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(CONTROL, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : "\ufffd";
  });
}

/** A copy of plain data in which every string is harmless to a terminal. */
export function plainData<Data>(data: Data): Data {
  return JSON.parse(JSON.stringify(data), (_, value) => (typeof value === "string" ? plain(value) : value));
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** The shortest form of a path that still works in a shell. */
export function shortPath(path: string): string {
  const [here, home] = [process.cwd() + sep, homedir() + sep];
  if (path.startsWith(here)) return path.slice(here.length);
  return path.startsWith(home) ? `~${sep}${path.slice(home.length)}` : path;
}

/** A number with thousands separators. `Intl` is avoided because it is slow to load. */
export function thousands(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

/** "1 skill", "2,000 skills". */
export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${thousands(count)} ${count === 1 ? noun : many}`;
}

const UNITS = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3_600],
  ["minute", 60],
] as const;

/** How long ago a time was, in its largest unit. */
export function ago(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const unit = UNITS.find(([, length]) => seconds >= length);
  return unit ? `${plural(Math.floor(seconds / unit[1]), unit[0])} ago` : "just now";
}

/** A setting's value as it would be typed. */
export function settingText(value: unknown): string {
  return Array.isArray(value) ? `[${value.join(", ")}]` : String(value);
}
