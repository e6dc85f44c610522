const RULE = /^(?<name>[\w.-]+\*?)(?:\((?<pattern>.+)\))?$/s;

export function isRule(text: string): boolean {
  return RULE.test(text);
}

/** Whether a grant or deny rule is about `tool`, and what it has in brackets. */
export function ruleFor(rule: string, tool: string): { pattern?: string } | undefined {
  const { name = "", pattern } = RULE.exec(rule)?.groups ?? {};
  return name && matchesWildcard(name.toLowerCase(), tool.toLowerCase()) ? { pattern } : undefined;
}

/** `*` stands for any text. No regular expression is made, so no pattern can take long. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) return text === pattern;
  if (!text.startsWith(first)) return false;
  let from = first.length;
  for (const piece of middle) {
    const at = text.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return text.slice(from).endsWith(last);
}

/** A host as `URL` spells it, from one as people write it: with capitals, accents, a scheme or a final dot. */
export function plainHost(typed: string): string {
  const address = typed.includes("://") ? typed.trim() : `any://${typed.trim()}`;
  if (!URL.canParse(address)) return typed;
  const { hostname, port } = new URL(address);
  const name = URL.canParse(`http://${hostname}`) ? new URL(`http://${hostname}`).hostname : hostname;
  return name.replace(/\.$/, "") + (port && `:${port}`);
}
