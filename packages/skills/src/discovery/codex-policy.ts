import { readText } from "../format/text.ts";

/** Where Codex keeps a skill's settings, from the skill's folder. */
export const CODEX_POLICY = { folder: "agents", file: "openai.yaml" };

// Matched rather than parsed, so that a fault elsewhere in the file cannot put the skill in the model's hands.
const USER_ONLY =
  /(?:^[ \t]*|^policy:.*[{,] *)["']?allow[_-]implicit[_-]invocation["']?\s*:\s*["']?(?:false|no|off)\b/im;

/** Whether an `agents/openai.yaml` keeps its skill from the model. */
export function forbidsImplicitUse(path: string): boolean {
  try {
    return USER_ONLY.test(readText(path));
  } catch {
    return false;
  }
}
