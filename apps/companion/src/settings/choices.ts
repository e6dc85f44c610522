import type { ConfigReport } from "@metier/sdk";

export interface Choices {
  model?: string;
  approvalMode: "ask" | "auto";
  edits: "allow" | "ask";
  learning: "off" | "auto";
  router: boolean;
  /** For each of these that is overridden, the source that overrides the user's file. */
  overridden: Partial<Record<string, string>>;
}

/** The settings that the app lets a person choose, as they are in force. */
export function choicesIn({ settings }: ConfigReport): Choices {
  const chosen = settings.filter(({ key }) =>
    ["model", "approval.mode", "approval.edits", "learning", "skills.router"].includes(key),
  );
  const values = new Map(chosen.map(({ key, value }) => [key, value]));
  const model = values.get("model");
  const stronger = chosen.filter(({ source }) => source !== "default" && source !== "user");
  return {
    model: typeof model === "string" ? model : undefined,
    approvalMode: values.get("approval.mode") === "auto" ? "auto" : "ask",
    edits: values.get("approval.edits") === "ask" ? "ask" : "allow",
    learning: values.get("learning") === "auto" ? "auto" : "off",
    router: values.get("skills.router") === true,
    overridden: Object.fromEntries(stronger.map(({ key, source }) => [key, source])),
  };
}

/** The sandbox's settings, which a session reads once, when it opens. */
export function sandboxIn({ settings }: ConfigReport): string {
  return JSON.stringify(settings.filter(({ key }) => key.startsWith("sandbox.")));
}
