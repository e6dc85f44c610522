import { createHash, timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { IMAGE_UPLOAD } from "../chat-view.ts";

const BODY_LIMIT_MB = 2;
const SELF = ["'self'"];
const NONE = ["'none'"];

/** The page may load only its own files, talk only to this server, and sit in no frame. */
export const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    fontSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
});

/** Refuses cross-origin requests and DNS rebinding, by checking the Origin and Host headers. */
export function ownOriginOnly(port: number): MiddlewareHandler {
  const hosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
  return async (c, next) => {
    const host = c.req.header("host")?.toLowerCase() ?? "";
    const origin = c.req.header("origin");
    if (hosts.includes(host) && (origin === undefined || origin === `http://${host}`)) return next();
    return refuse(c, 403, "foreign", "The companion answers only its own page.");
  };
}

/** Requires the token, as a bearer token or in the query, since an EventSource cannot set headers. */
export function tokenRequired(token: string): MiddlewareHandler {
  return async (c, next) => {
    c.header("cache-control", "no-store");
    const given = c.req.header("authorization")?.replace(/^Bearer /i, "") ?? c.req.query("token");
    if (isSecret(given, token)) return next();
    return refuse(c, 401, "no-token", "Open the address that metier-companion printed when it started.");
  };
}

export const cappedBody: MiddlewareHandler = (c, next) => {
  const isImage = c.req.path === IMAGE_UPLOAD.path;
  const [maxSize, mb] = isImage
    ? [IMAGE_UPLOAD.bytes, IMAGE_UPLOAD.bytes / 1e6]
    : [BODY_LIMIT_MB * 1024 * 1024, BODY_LIMIT_MB];
  const onError = (): Response => {
    // The rest of the body is never read, so the connection cannot serve another request.
    c.header("connection", "close");
    return refuse(c, 413, "too-large", `That is over the limit of ${mb} MB. Send less at a time.`);
  };
  return bodyLimit({ maxSize, onError })(c, next);
};

/** Compares in constant time. */
export function isSecret(given: string | undefined, secret: string): boolean {
  const hash = (text: string) => createHash("sha256").update(text).digest();
  return given !== undefined && timingSafeEqual(hash(given), hash(secret));
}

function refuse(c: Context, status: 401 | 403 | 413, code: string, message: string): Response {
  return c.json({ error: { code, message } }, status);
}
