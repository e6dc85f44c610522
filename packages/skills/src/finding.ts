/** Something that the gate saw in a skill. It never holds a secret. */
export interface Finding {
  rule: string;
  severity: "warn" | "block";
  /** Relative to the skill's folder. */
  file: string;
  /** Counted from 1; 1 for a finding about a whole file. */
  line: number;
  message: string;
  /** The skill's own words at that place: text for a person, not for a model. */
  excerpt?: string;
  /** Whether a person may let this finding through. */
  acceptable: boolean;
}

/** The gate's answer for exactly the content that `digest` names. Blocks come first in `findings`. */
export interface ScanReport {
  digest: string;
  verdict: "pass" | "warn" | "block";
  findings: Finding[];
}

/** One file of a skill as a rule sees it, with `\n` for every line ending. */
export interface GateFile {
  path: string;
  text: string;
}

/** What a rule found at `index` of a file's text. `secret` keeps the whole file out of excerpts. */
export interface RuleMatch extends Pick<Finding, "rule" | "severity" | "message"> {
  index: number;
  secret?: boolean;
}

/** A check that runs on each file. If it throws, the file is reported as unread. */
export type GateRule = (file: GateFile) => Iterable<RuleMatch> | Promise<Iterable<RuleMatch>>;

/** A host's options for a scan. A skill cannot change them. */
export interface ScanOptions {
  /** Run beside the built-in rules. */
  rules?: readonly GateRule[];
  /** Skips the rules that can only warn, for a caller that acts on blocks alone. */
  blocksOnly?: boolean;
}
