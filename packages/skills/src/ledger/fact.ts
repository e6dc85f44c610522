/** Who said a thing, when, and in what words. */
export interface Evidence {
  session: string;
  at: string;
  quote?: string;
  by?: "user";
}

/** What the ledger holds about one id. Plain JSON. */
export interface Fact {
  id: string;
  topic: string;
  statement: string;
  status: "candidate" | "learned" | "withdrawn";
  /** How many different sessions confirmed this wording. */
  sessions: number;
  /** A person confirmed this wording, which is enough to make it learned. */
  confirmed: boolean;
  /** The evidence for this wording, oldest first: one entry for each session, and each confirmation by a person. */
  evidence: Evidence[];
  /** Wordings that were replaced or withdrawn, oldest first. Their evidence no longer counts. */
  earlier: { statement: string; evidence: Evidence[] }[];
  withdrawal?: Evidence & { reason: string };
  createdAt: string;
  /** The time of its latest row. */
  updatedAt: string;
}
