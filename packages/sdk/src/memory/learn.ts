import { describeError, MetierError, ModelError, type SessionSummary } from "@metier/core";
import type { LedgerRow } from "@metier/skills";
import { appendToLedger } from "@metier/store";
import type { MemoryContext } from "./context.ts";
import { type Curation, curate } from "./curator/curate.ts";
import { evidenceIn } from "./curator/evidence.ts";
import { ledgerOf, withProjectLock } from "./ledger.ts";
import { maskPasswords } from "./passwords.ts";
import { type Projection, projectLedger } from "./project.ts";

// A session with no final answer is at work, or was stopped. After this long it was stopped.
const IDLE_MS = 60 * 60 * 1_000;
const STOPPED = { code: "aborted", message: "Reading was stopped. Run `metier learn` to go on." };
// Any other failure would meet the next session too.
const OF_ONE_SESSION = new Set(["bad-reply", "context-overflow", "rejected", "newer-format"]);

/** What to learn from, and how. By default, every finished session of the project that is not yet read. */
export interface LearnOptions {
  /** Reads only these sessions, from their start, whether or not they are finished or were read before. */
  sessions?: readonly string[];
  /** Works out the rows, and writes nothing. */
  dryRun?: boolean;
  model?: string;
  signal?: AbortSignal;
  onProgress?(progress: { session: string; title: string; done: number; total: number }): void;
}

/** What came of one session. With an `error` nothing was written, and the session is still unread. */
export interface SessionLesson extends Curation {
  session: string;
  title: string;
  /** The wording of each fact that `rows` name, by id. */
  statements: Record<string, string>;
  error?: { code: string; message: string };
}

/** What `learn` read, and what became of the learned skills. A dry run has no projection. */
export interface LearnReport {
  dryRun: boolean;
  sessions: SessionLesson[];
  projection?: Projection;
}

/** Curates sessions, oldest first, then projects the ledger. `ended` names the one session to read, which has just closed. */
export async function learn(
  context: MemoryContext,
  options: LearnOptions & { ended?: string },
): Promise<LearnReport> {
  const { dryRun = false, signal = new AbortController().signal } = options;
  const { bookmarks } = context.storage;
  const named = options.ended ? [options.ended] : options.sessions;
  const lessons: SessionLesson[] = [];

  const study = async ({ id, title, updatedAt }: SessionSummary): Promise<SessionLesson | undefined> => {
    const start = options.sessions ? 0 : ((await bookmarks.get(id))?.messages ?? 0);
    const entries = (await context.storage.sessions.read(id)).filter((entry) => entry.type === "message");
    const last = entries.at(-1);
    if (!last || entries.length <= start) return undefined;
    const answered = last.message.role === "assistant" && last.message.toolCalls.length === 0;
    if (!answered && !named && Date.now() - Date.parse(last.at) < IDLE_MS) return undefined;

    const folders = (await context.library.read()).roots.map(({ path }) => path);
    const evidence = { ...evidenceIn(entries, start, folders), session: id, endedAt: last.at };
    const unwritten = dryRun ? lessons.flatMap(({ rows }) => rows) : [];
    const factsWith = (rows: readonly LedgerRow[]) => ledgerOf(context, [...unwritten, ...rows]).facts;
    const curation = await curate({ model: context.model(options.model), factsWith, signal }, evidence);
    const touched = factsWith(curation.rows).filter((fact) =>
      curation.rows.some((row) => row.id === fact.id),
    );
    const statements = Object.fromEntries(touched.map((fact) => [fact.id, fact.statement]));
    if (!dryRun) {
      appendToLedger(context.projectRoot, curation.rows);
      await bookmarks.set(id, { messages: entries.length, updatedAt });
    }
    return { session: id, title, ...curation, statements };
  };

  const waiting = await waitingSessions(context, named);
  if (options.sessions) requireAll(options.sessions, waiting);
  for (const [done, summary] of waiting.entries()) {
    const { id: session, title } = summary;
    options.onProgress?.({ session, title, done, total: waiting.length });
    try {
      const lesson = await withProjectLock(context, "curate", () => study(summary), signal);
      if (lesson) lessons.push(lesson);
    } catch (error) {
      const described = signal.aborted ? STOPPED : describeError(error);
      if (!(error instanceof ModelError) && !signal.aborted && !OF_ONE_SESSION.has(described.code))
        throw error;
      lessons.push({ session, title, rows: [], rejected: [], statements: {}, error: described });
      if (!OF_ONE_SESSION.has(described.code)) break;
    }
  }
  return { dryRun, sessions: lessons, ...(!dryRun && { projection: await projectLedger(context) }) };
}

async function waitingSessions(context: MemoryContext, named?: readonly string[]): Promise<SessionSummary[]> {
  const waiting: SessionSummary[] = [];
  for (const summary of await context.storage.sessions.list()) {
    if (summary.project !== context.projectRoot) continue;
    const { id, updatedAt } = summary;
    if (named ? named.includes(id) : (await context.storage.bookmarks.get(id))?.updatedAt !== updatedAt)
      waiting.unshift({ ...summary, title: maskPasswords(summary.title) });
  }
  return waiting;
}

function requireAll(ids: readonly string[], found: readonly SessionSummary[]): void {
  const missing = ids.find((id) => !found.some((summary) => summary.id === id));
  if (missing !== undefined)
    throw new MetierError("unknown-session", `This project has no session ${missing}. See: metier sessions`);
}
