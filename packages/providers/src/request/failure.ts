import { type ModelError, messageOf } from "@metier/core";
import { fieldsOf, numberOf, parseJson, textOf } from "../json.ts";
import { waitInBody } from "./wait.ts";

type Kind =
  | ModelError["code"]
  | "no-credit"
  | "stalled"
  | "not-an-api"
  | "certificate"
  | "refused"
  | "too-long"
  | "needs-responses";

const OVERFLOW =
  /context[ _](length|size|window|limit)|prompt (is )?too long|input is too long|request_too_large|maximum (model|prompt) length|input token count.*exceeds/i;
/** A 429 for a request that is over the limit by itself, so that no wait would help. */
const TOO_LARGE = /request (is )?too large/i;
const NO_CREDIT = /insufficient[ _](quota|balance|credits)|credit balance is too low/i;
const BAD_KEY =
  /api[ _]key (is )?(not valid|invalid|expired)|(invalid|incorrect|pass a valid)[ _]api[ _]key/i;
const NO_MODEL =
  /model_(not_found|decommissioned)|^model: |\bmodel(s\/\S+| \S+)? (is |was )?(not found|(does )?not exist|has been (deprecated|decommissioned|retired))|not a valid model|(invalid|unknown) model/i;
const NO_ROUTE =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|EPROTO|HPE_|ERR_(SSL|TLS)|UND_ERR_(CONNECT|PRX))/;

/** The statuses that the names of errors inside a stream stand for. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  permission_error: 403,
  not_found_error: 404,
  rate_limit_error: 429,
  rate_limit_exceeded: 429,
  invalid_prompt: 400,
};

/** Why one attempt at a request failed. `detail` is in the server's own words where it gave any. */
export class Failure extends Error {
  readonly kind: Kind;
  readonly detail: string;
  readonly retryAfterMs: number | undefined;

  constructor(kind: Kind, detail: string, retryAfterMs?: number) {
    // The SDKs discard an error whose message mentions a time-out, so the detail stays out of it.
    super(kind);
    this.kind = kind;
    this.detail = detail;
    this.retryAfterMs = retryAfterMs;
  }
}

/** Reads an error that a server reported, as a response with `status` or inside a stream. */
export function reportedFailure(body: string, status?: number, retryAfterMs?: number): Failure {
  const parsed = parseJson(body);
  const outer = fieldsOf(Array.isArray(parsed) ? parsed[0] : parsed);
  const error = { ...outer, ...fieldsOf(outer.error) };
  const said = textOf(error.message) || textOf(error.error) || textOf(error.detail) || plainText(body);
  // OpenRouter says only "Provider returned error", and puts the reason here.
  const reason = [said, textOf(fieldsOf(error.metadata).raw)].filter(Boolean).join(": ");
  const named = STATUS_OF_TYPE[textOf(error.code)] ?? STATUS_OF_TYPE[textOf(error.type)];
  const code = status ?? numberOf(error.code) ?? named ?? 500;
  const kind = kindOf(code, `${reason} ${textOf(error.code)} ${textOf(error.type)}`);
  const wait = retryAfterMs ?? (kind === "rate-limited" ? waitInBody(body) : undefined);
  return new Failure(kind, status ? `${status} ${reason}`.trim() : reason, wait);
}

function plainText(body: string): string {
  return body.trimStart().startsWith("<") ? (/<title>([^<]*)/i.exec(body)?.[1] ?? "") : body;
}

function kindOf(status: number, words: string): Kind {
  if (status === 402 || NO_CREDIT.test(words)) return "no-credit";
  if (status === 429) return TOO_LARGE.test(words) ? "context-overflow" : "rate-limited";
  if (status === 401 || BAD_KEY.test(words)) return "unauthorized";
  if (status === 413 || OVERFLOW.test(words)) return "context-overflow";
  if (NO_MODEL.test(words)) return "unknown-model";
  if (status === 403) return "unauthorized";
  if (status === 404 || status === 405) return /model|endpoints/i.test(words) ? "rejected" : "not-an-api";
  return status >= 500 || status === 408 ? "server-error" : "rejected";
}

/** The failure behind anything that an SDK or a socket throws. */
export function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof Error && error.cause) return failureOf(error.cause);
  const code = textOf(fieldsOf(error).code);
  if (code === "ERR_INVALID_URL" || code === "ERR_INVALID_PROTOCOL")
    return new Failure("not-an-api", "it is not an http:// or https:// address");
  if (code === "ERR_INVALID_CHAR") return new Failure("unauthorized", "it holds a character that no key has");
  if (code === "ECONNREFUSED") return new Failure("unreachable", "connection refused");
  if (code === "ECONNRESET") return new Failure("broken-stream", "the connection was cut");
  if (/CERT|SIGNATURE/.test(code)) return new Failure("certificate", messageOf(error));
  if (/^UND_ERR_(HEADERS|BODY)_TIMEOUT/.test(code)) return new Failure("stalled", "nothing came in time");
  const proxyStatus = /^Proxy (?:response|Authentication Required) \((\d+)\)/.exec(messageOf(error))?.[1];
  if (proxyStatus) return new Failure("unreachable", `the proxy answered ${proxyStatus}`);
  return new Failure(NO_ROUTE.test(code) ? "unreachable" : "broken-stream", messageOf(error) || code);
}
