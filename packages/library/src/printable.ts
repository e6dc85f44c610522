import { type Finding, maskSecrets } from "@metier/skills";

/** A file's name on one line, so that it cannot pose as a line of a preview. */
export function printable(path: string): string {
  return maskSecrets(/\p{Cc}/u.test(path) ? JSON.stringify(path) : path);
}

/** A finding without any text from the skill, so that it is safe to show to a model. */
export function findingLine({ severity, rule, file, line, message }: Finding): string {
  return `${severity} ${printable(file)}:${line} ${rule}: ${message}`;
}
