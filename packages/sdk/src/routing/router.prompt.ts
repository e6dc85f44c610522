// Measured by scripts/live. Change these against its tuning half only.
export const NONE = "none";

export const routerPrompt = (lines: string[]): string =>
  `Choose the skill that helps with the user's message. Skills hold this user's own instructions and facts.

${[...lines, `- ${NONE}: General knowledge, maths, language, programming, or anything else.`].join("\n")}

Answer in JSON: {"skill": "<name>"}`;

export const routerQuestion = (message: string, match: string | undefined): string =>
  match ? `${message}\n\nFound by keywords: ${match}` : message;
