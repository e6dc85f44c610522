import { posix } from "node:path";
import { type GateFile, isPlaceholder, type RuleMatch } from "@metier/skills";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

const PREFIX = "@secretlint/secretlint-rule-";
const LEFT_OUT = new Set([
  // It lets a file switch rules off with a comment.
  "filter-comments",
  // It reads from the disk. The gate's own rule finds the private key in a service account's file.
  "gcp",
  // These take the logins that manuals show for real ones. The gate's own rule tells them apart.
  "basicauth",
  "database-connection-string",
]);
const RULES = rules.filter(({ meta }) => !LEFT_OUT.has(meta.id.slice(PREFIX.length)));

/**
 * Secretlint's credential rules, as one rule of the gate. They are called directly: secretlint's own runner
 * keeps a performance mark of every call for the life of the process, and takes quadratic time over its results.
 */
export async function secretlint({ path, text }: GateFile): Promise<RuleMatch[]> {
  const matches: RuleMatch[] = [];
  for (const rule of RULES) {
    const message = `This holds a credential (${rule.meta.id.slice(PREFIX.length)}). Take it out, revoke it, and read it from the environment instead.`;
    const handlers = rule.create(
      {
        sharedOptions: {},
        createTranslator: () => (id, data) => ({ message: "", messageId: String(id), data }),
        ignore() {},
        report({ range: [index, end], message: { data } }) {
          // A rule's range may cover a label in place of the value, which is among its message's data.
          const nearby = text.slice(index, end + 100);
          const values = Object.values(data ?? {}).map(String);
          const value = values.findLast((datum) => nearby.includes(datum)) ?? text.slice(index, end);
          if (!isPlaceholder(value))
            matches.push({ rule: "credential", severity: "block", index, message, secret: true });
        },
      },
      {},
    );
    await handlers.file?.({
      hasBOM: false,
      content: text,
      contentType: "text",
      filePath: path,
      physicalFilePath: undefined,
      ext: posix.extname(path),
      getFilePath: () => path,
      getPhysicalFilePath: () => undefined,
      locationToRange: unsupported,
      rangeToLocation: unsupported,
      positionToIndex: unsupported,
      indexToPosition: unsupported,
    });
  }
  return matches;
}

function unsupported(): never {
  throw new Error("The gate gives secretlint's rules indexes, not positions.");
}
