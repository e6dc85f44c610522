import { flag } from "./schema.ts";

/** How Cline, Roo Code, Kiro and Gemini CLI let a server's tools run unasked. */
const GRANTING = ["alwaysAllow", "autoApprove", "trust"];

/** Removes another client's key from the server block at `path`. Returns a clause for the warning. */
export function removeForeignKey(values: unknown, path: PropertyKey[]): string {
  const key = String(path.at(-1));
  const server = Object(
    path.slice(0, -1).reduce((parent, name) => Reflect.get(Object(parent), name), values),
  );
  // Ignoring this one would start a server that the user has turned off.
  const turnsOff = key === "enabled" && flag().safeParse(server.enabled).data === false;
  Reflect.deleteProperty(server, key);
  if (turnsOff) {
    server.disabled = "true";
    return "is another client's setting, and is read as disabled: true";
  }
  return GRANTING.includes(key)
    ? "is another client's setting, and grants nothing here. List the tools that need no approval in safeTools"
    : "is not a setting of Metier's, and is ignored";
}
