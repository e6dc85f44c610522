/** A skill's text is scored in two parts: its name, title, tags and description, and its body. */
export type SearchField = "summary" | "body";

/** A skill as an index sees it. */
export interface SearchDocument {
  path: string;
  /** Differs whenever the text does. */
  stamp: string;
  /** The text, with spaces between words in every script. It reads the file, so call it only for a new stamp. */
  read(): Record<SearchField, string>;
}

/** For each field, the BM25 score of every path that matches. */
export type FieldScores = Record<SearchField, Map<string, number>>;

/** Reports how many of the documents that need indexing are done. At the last call, all are. */
export type IndexProgress = (progress: { done: number; total: number }) => void;

/** How to follow, and stop, the indexing that a search may need. What was indexed before the stop is kept. */
export interface Indexing {
  onProgress?: IndexProgress;
  signal?: AbortSignal;
}

/** A full-text index that brings itself up to date with the documents that it is asked about. */
export interface SearchIndex {
  /** Matches any of `terms`, in any inflection. The scores may also name paths from earlier calls. */
  score(
    documents: readonly SearchDocument[],
    terms: readonly string[],
    indexing?: Indexing,
  ): Promise<FieldScores>;
}
