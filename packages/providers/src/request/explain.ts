import { ModelError } from "@metier/core";
import type { ModelOptions, Server } from "../options.ts";
import type { Failure } from "./failure.ts";
import { proxyFor } from "./transport.ts";

type Subject = Server & Partial<ModelOptions>;
type Diagnosis = [code: ModelError["code"], what: string, remedy: string];

const DETAIL_LIMIT = 400;
// Local servers are often given a word such as "ollama" for a key, and masking that would garble the message.
const SHORTEST_SECRET = 12;

/** One sentence on what happened, in Metier's words and then the server's. */
export function describeFailure(failure: Failure, subject: Subject): string {
  const [, what] = diagnose(failure, subject);
  return `${what} (${detailLine(failure, subject)}).`;
}

/** A final failure as one line that says what happened and what to do next. */
export function explain(failure: Failure, subject: Subject): ModelError {
  const [code, , remedy] = diagnose(failure, subject);
  return new ModelError(code, `${describeFailure(failure, subject)} ${remedy}`);
}

/** Short, on one line, and without the key or a header's value, which some servers quote back. */
function detailLine({ detail }: Failure, { apiKey = "", headers = {} }: Server): string {
  // The token in "Bearer <token>" may be quoted by itself.
  const secrets = [apiKey, ...Object.values(headers)].flatMap((value) => [
    value.trim(),
    ...value.split(/\s/),
  ]);
  const masked = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .reduce((text, secret) => text.replaceAll(secret, "[key]"), detail);
  const line = masked.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > DETAIL_LIMIT ? `${line.slice(0, DETAIL_LIMIT)}…` : line.replace(/\.$/, "");
}

function diagnose({ kind, detail, retryAfterMs }: Failure, subject: Subject): Diagnosis {
  const address = subject.baseUrl.replace(/\/\/[^/]*@/, "//").replace(/\?.*/, "");
  const { id = address, model, keyName = "the provider's API key" } = subject;
  const settings = `providers.${subject.id?.split(":")[0] ?? "<name>"}`;
  switch (kind) {
    case "unauthorized":
      if (Object.keys(subject.headers ?? {}).length > 0)
        return [kind, `${address} refused the credentials`, `Check ${keyName} and ${settings}.headers.`];
      return subject.apiKey?.trim()
        ? [kind, `${address} refused the API key`, `Check ${keyName}.`]
        : [kind, `${address} needs an API key`, `Set ${keyName}.`];
    case "unknown-model":
      return [kind, `${address} has no model "${model}"`, "Check the name, or download the model first."];
    case "unreachable":
      return proxyFor(subject)
        ? [kind, `Cannot reach ${address}`, "Check its address, HTTPS_PROXY (or HTTP_PROXY) and NO_PROXY."]
        : [kind, `Cannot reach ${address}`, "Start the server, or check its address."];
    case "certificate":
      return [
        "unreachable",
        `The certificate of ${address} is not trusted`,
        "If your network or proxy has its own certificate authority, set NODE_EXTRA_CA_CERTS to its PEM file.",
      ];
    case "not-an-api":
      return ["unreachable", `No model API at ${address}`, "Check the base URL; most end in /v1."];
    case "rate-limited": {
      const when = retryAfterMs ? `in ${Math.ceil(retryAfterMs / 1000)} s` : "later";
      return [kind, `${id} is rate-limited`, `Try again ${when}.`];
    }
    case "no-credit":
      return ["rejected", `The account behind ${id} has no credit`, "Add some, or choose another model."];
    case "context-overflow":
      return [
        kind,
        `The prompt does not fit the context window of ${id}`,
        "Send less, or raise the server's context length and METIER_CONTEXT_WINDOW.",
      ];
    case "stalled":
    case "broken-stream":
      return ["broken-stream", `${id} stopped before its reply was whole`, "Try again."];
    case "server-error":
      return [kind, `The server of ${id} failed`, "Try again later, or read the server's log."];
    case "too-long":
      return [
        "broken-stream",
        `The reply of ${id} was too long, and was cut off`,
        "The model may be looping. Try again, or ask for less.",
      ];
    case "needs-responses":
      return [
        "rejected",
        `${id} takes tools only over the Responses API`,
        `Choose another model, or a server that has /v1/responses and set ${settings}.api to responses.`,
      ];
    case "refused":
      return ["rejected", `${id} refused to answer`, "Change the request, or choose another model."];
    case "rejected":
      if (detail.includes("anthropic-workspace-id"))
        return [
          kind,
          `${address} needs the key's workspace`,
          `Set ${settings}.headers.anthropic-workspace-id.`,
        ];
      return [kind, `${id} rejected the request`, "Change the request, or choose another model."];
  }
}
