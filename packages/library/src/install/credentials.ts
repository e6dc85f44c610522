import { MetierError } from "@metier/core";

const HAS_PASSWORD = /^[\w+]+:\/\/[^/@]*:(?!\d+\/).*@/s;
const PASSWORD_ENDS_CLEARLY = /^[\w+]+:\/\/[^\s/#?]*@(?:[^@]*$|[\w.-]+\.[a-z]{2,}(?::\d+)?\/)/i;

/** Text in which no URL has a password, a token or a query. An SSH user's name is no secret, and is needed. */
export function withoutCredentials(text: string): string {
  return text
    .replace(/\b(ssh:\/\/[^\s:/@]*):[^\s/]*@/gi, "$1@")
    .replace(/\b(?!ssh:)([a-z]+:\/\/)[^\s/]*@/gi, "$1")
    .replace(/\b(https?:\/\/[^\s?]*)\?[^\s'"]*/gi, "$1");
}

/** Refuses a URL whose password has no clear end, since it could not be masked. */
export function requireClearPassword(url: string): void {
  if (HAS_PASSWORD.test(url) && !PASSWORD_ENDS_CLEARLY.test(url))
    throw new MetierError(
      "bad-source",
      "That URL's password has a /, #, ? or space in it. Percent-encode it (/ is %2F), or use a git credential helper.",
    );
}
