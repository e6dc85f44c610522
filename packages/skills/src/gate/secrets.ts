/** Where a credential stands in a text, and what kind it is. */
export interface Secret {
  kind: string;
  start: number;
  end: number;
  /** False when only the name before it says that it is a secret. */
  certain: boolean;
}

// Each pattern opens with a fixed prefix and is bounded, which keeps the search fast and linear.
const TOKENS: Record<string, RegExp> = {
  "an AWS access key": /(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])/,
  "a GitHub token": /gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{60,255}/,
  "a GitLab token": /glpat-[\w.-]{20,255}/,
  "an Anthropic key": /sk-ant-[a-z]{3,8}\d\d-[\w-]{32,255}/,
  "a model provider's key":
    /sk-(?:proj|svcacct|admin|or-v1)-[\w-]{32,255}|sk-[A-Za-z0-9]{32,255}|(?:gsk_|xai-|pplx-)[A-Za-z0-9]{48,255}/,
  "a Google credential": /AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w-]{60,2000}/,
  "a Slack token": /(?:xox[abeoprs]|xapp)-\d[A-Za-z0-9-]{20,255}/,
  "a Slack webhook": /hooks\.slack\.com\/services\/T\w{6,16}\/B\w{6,16}\/\w{20,64}/,
  "a Stripe key": /[sr]k_live_[A-Za-z0-9]{20,255}/,
  "a package registry's token": /npm_[A-Za-z0-9]{36,64}|pypi-AgE[\w-]{50,1000}|dckr_pat_[\w-]{27,64}/,
  "a Hugging Face token": /hf_[A-Za-z0-9]{34,64}/,
  "a SendGrid key": /SG\.[\w-]{20,24}\.[\w-]{39,50}/,
  "a Shopify token": /shp(?:at|ca|pa|ss)_[A-Za-z0-9]{32,64}/,
  "a service's token":
    /(?:lin_api_|ntn_|dop_v1_|glsa_|glc_|figd_|sbp_|hv[sbr]\.|vc[piark]_|ops_ey)[\w+/=-]{32,2000}|dapi[0-9a-f]{32}/,
};
const KINDS = Object.keys(TOKENS);
// A token starts a word, or follows an escaped line break, as it does in a line of JSON.
const TOKEN = new RegExp(
  `(?:${Object.values(TOKENS)
    .map(({ source }) => `(${source})`)
    .join("|")})`,
  "g",
);
const STARTS_WORD = /(?:^|[^A-Za-z0-9]|\\[nrt])$/;

const UNNAMED = "what may be a credential";
/** Patterns for secrets that only their label gives away. The label is the first group. */
const LABELLED: Record<string, RegExp> = {
  "an AWS secret key": /(secret_?(?:access_?)?key[\\"' ]{0,4}[:=][\\"' ]{0,4})[A-Za-z0-9+/]{40}(?![\w+/=])/gi,
  "a storage account's key": /(AccountKey=)[A-Za-z0-9+/]{86}==/g,
  "a password in an address": /(:\/\/[\w.%+-]{0,64}:)[\w.%+!*~=^&-]{12,128}(?=@[\w-])/g,
  "a package registry's token": /(_authToken=)[\w+/=-]{20,255}/g,
  [UNNAMED]:
    /((?:api[_-]?key|token|secret|passw(?:or)?d)[\\"' ]{0,4}[:=][\\"' ]{0,4}|Bearer )[\w+/.=-]{24,2000}/gi,
};

const PRIVATE_KEY = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----)[\s\S]){0,16000})/g;
const KEY_LINE =
  /(?<!\\)(?:[A-Za-z0-9+/]{40,}={0,2}|[A-Za-z0-9+/]{4,39}={0,2}(?=(?:\\+[rn]|[^A-Za-z]){0,16}$))/g;

const PLACEHOLDER_WORD =
  /example|sample|placeholder|your|dummy|fake|redacted|change_?me|replace|passw(?:or)?d|secret|x{4}|\*{3}|\.{3}/i;

/** Every credential in a text, in order and without overlap. Placeholders and documented examples are none. */
export function findSecrets(text: string): Secret[] {
  const found = [...tokensIn(text), ...labelledIn(text), ...privateKeysIn(text)];
  const merged: Secret[] = [];
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || secret.start >= last.end) merged.push(secret);
    else
      Object.assign(last, last.certain ? {} : secret, {
        start: last.start,
        end: Math.max(last.end, secret.end),
      });
  }
  return merged;
}

/** Replaces each credential with `[masked]`. Lines keep their numbers, and JSON stays JSON. */
export function maskSecrets(text: string): string {
  let masked = "";
  let from = 0;
  for (const { start, end } of findSecrets(text)) {
    masked += `${text.slice(from, start)}[masked]`;
    from = end;
  }
  return masked + text.slice(from);
}

/** Whether a value that has a credential's form was made up by a person: it says so, is words, or counts up. */
export function isPlaceholder(value: string): boolean {
  // Past its first characters, a long real key would sooner or later spell a word by chance.
  const head = value.slice(0, 64);
  if (PLACEHOLDER_WORD.test(head) || /[<{$]/.test(head)) return true;
  const tail = value.slice(-24);
  if (value.length < 12 || /^(?:[a-z]*[_-]){2}[a-z_-]*$|^(?:[A-Z]*_){2}[A-Z_]*$/.test(tail)) return true;
  let steps = 0;
  for (let at = 1; at < tail.length; at++) {
    const step = tail.charCodeAt(at) - tail.charCodeAt(at - 1);
    if (step === 0 || step === 1) steps++;
  }
  return steps >= tail.length / 2 || new Set(tail).size < 6;
}

function* tokensIn(text: string): Generator<Secret> {
  for (const match of text.matchAll(TOKEN)) {
    const { 0: token, index: start } = match;
    if (!STARTS_WORD.test(text.slice(Math.max(0, start - 2), start)) || isPlaceholder(token)) continue;
    yield {
      kind: KINDS[match.indexOf(token, 1) - 1] ?? "a token",
      start,
      end: start + token.length,
      certain: true,
    };
  }
}

function* labelledIn(text: string): Generator<Secret> {
  for (const [kind, pattern] of Object.entries(LABELLED)) {
    for (const { 0: whole, 1: label = "", index } of text.matchAll(pattern)) {
      const value = whole.slice(label.length);
      if (looksRandom(value) && !isPlaceholder(value))
        yield { kind, start: index + label.length, end: index + whole.length, certain: kind !== UNNAMED };
    }
  }
}

function* privateKeysIn(text: string): Generator<Secret> {
  for (const { 0: whole, 1: body = "", index } of text.matchAll(PRIVATE_KEY)) {
    const lines = [...body.matchAll(KEY_LINE)];
    const [first] = lines;
    if (!first || first.index > 200 || first[0].length < 40) continue;
    // Real keys open with a fixed header that has runs of one letter, so only a person's marks tell here.
    if (/example|your|x{8}/i.test(first[0].slice(0, 64)) || /^[\s\S]{0,80}(?:\.{3}|…)/.test(body)) continue;
    for (const line of lines) {
      const start = index + whole.length - body.length + line.index;
      yield { kind: "a private key", start, end: start + line[0].length, certain: true };
    }
  }
}

/** Words and numbers switch between letters, capitals and digits far less often than generated values. */
function looksRandom(value: string): boolean {
  return (value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0) >= value.length / 3;
}
