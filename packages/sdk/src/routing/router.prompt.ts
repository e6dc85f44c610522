export const NONE = "none";

export const routerPrompt = (lines: string[]): string =>
  `Choose the skill that helps with the user's message. Skills hold this user's own instructions and facts.

${lines.join("\n")}
- ${NONE}: General knowledge, or anything else.

Answer in JSON: {"skill": "<name>"}`;

export const routerQuestion = (message: string, matches: string[]): string =>
  matches.length > 0 ? `${message}\n\nFound by keywords:\n${matches.join("\n")}` : message;
