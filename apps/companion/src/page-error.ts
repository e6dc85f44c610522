import { describeError } from "@metier/sdk";
import { inTheApp } from "./remedies.ts";

/** An error as the page shows it. */
export function pageErrorOf(error: unknown): { code: string; message: string } {
  const { code, message } = describeError(error);
  return { code, message: inTheApp(message, code) };
}
