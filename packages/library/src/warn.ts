/** Receives a problem that does not stop the work. `code` names its kind, and stays the same when the wording changes. */
export type Warn = (message: string, code: string) => void;
