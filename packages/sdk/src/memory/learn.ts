import { describeError, MetierError, ModelError } from "@metier/core";
import type { LedgerRow } from "@metier/skills";
import { maskCredentials } from "@metier/skills";
import { appendToLedger } from "@metier/store";
import type { MemoryContext } from "./context.ts";
import { type Curation, curate } from "./curator/curate.ts";
import { evidenceIn } from "./curator/evidence.ts";
import { factReader, withProjectLock } from "./ledger.ts";
import { type Projection, projectLedger } from "./project.ts";
import { agentSessions, ownSessions, type SessionSource, type SourceSession } from "./sources.ts";

// A session with no final answer is at work, or was stopped. After this long it was stopped.
const IDLE_MS = 60 * 60 * 1_000;
const LONGEST_TITLE = 200;
const STOPPED = { code: "aborted", message: "Reading was stopped. Run `metier learn` to go on." };
// Any other failure would meet the next session too.
const OF_ONE_SESSION = new Set(["bad-reply", "context-overflow", "rejected", "newer-format"]);

/** What to learn from, and how. By default, every finished session of the project that is not yet read. */
export interface LearnOptions {
  /** Reads only these sessions, from their start, whether or not they are finished or were read before. */
  sessions?: readonly string[];
  /** Reads that agent's sessions in this project, in place of Metier's. Their ids start with its name. */
  from?: "claude" | "codex";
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
  /** How many more sessions were waiting when a failure ended the reading. */
  notTried: number;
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
  const factsOf = factReader(context);

  const source = await (options.from ? agentSessions(context, options.from) : ownSessions(context));

  const study = async ({
    id,
    countsAs,
    updatedAt,
    read,
    ...listed
  }: SourceSession): Promise<SessionLesson | undefined> => {
    const start = options.sessions ? 0 : ((await bookmarks.get(id))?.messages ?? 0);
    const entries = await read();
    const last = entries.at(-1);
    if (!last || entries.length <= start) return undefined;
    const answered = last.message.role === "assistant" && last.message.toolCalls.length === 0;
    if (!answered && !named && Date.now() - Date.parse(last.at) < IDLE_MS) return undefined;

    const folders = (await context.library.read()).roots.map(({ path }) => path);
    const evidence = { ...evidenceIn(entries, start, folders), session: countsAs, endedAt: last.at };
    const unwritten = dryRun ? lessons.flatMap(({ rows }) => rows) : [];
    const factsWith = (rows: readonly LedgerRow[]) => factsOf([...unwritten, ...rows]);
    const curation = await curate({ model: await source.model(options.model), factsWith, signal }, evidence);
    const touched = factsWith(curation.rows).filter((fact) =>
      curation.rows.some((row) => row.id === fact.id),
    );
    const statements = Object.fromEntries(touched.map((fact) => [fact.id, fact.statement]));
    if (!dryRun) {
      appendToLedger(context.projectRoot, curation.rows);
      await bookmarks.set(id, { messages: entries.length, updatedAt });
    }
    const title = titleOf(listed.title ?? entries[0]?.message.content);
    return { session: id, title, ...curation, statements };
  };

  const waiting = await waitingSessions(context, source, named);
  if (options.sessions) requireAll(options.sessions, source);
  let notTried = 0;
  for (const [done, summary] of waiting.entries()) {
    const [session, title] = [summary.id, titleOf(summary.title ?? summary.id)];
    options.onProgress?.({ session, title, done, total: waiting.length });
    try {
      const lesson = await withProjectLock(context, "curate", () => study(summary), signal);
      if (lesson) lessons.push(lesson);
    } catch (error) {
      const described = signal.aborted ? STOPPED : describeError(error);
      if (!(error instanceof ModelError) && !signal.aborted && !OF_ONE_SESSION.has(described.code))
        throw error;
      lessons.push({ session, title, rows: [], rejected: [], statements: {}, error: described });
      if (OF_ONE_SESSION.has(described.code)) continue;
      notTried = waiting.length - done - 1;
      break;
    }
  }
  return {
    dryRun,
    sessions: lessons,
    notTried,
    ...(!dryRun && { projection: await projectLedger(context) }),
  };
}

async function waitingSessions(
  { storage }: MemoryContext,
  { sessions }: SessionSource,
  named?: readonly string[],
): Promise<SourceSession[]> {
  const waiting: SourceSession[] = [];
  for (const session of sessions) {
    const { id, updatedAt } = session;
    if (named ? named.includes(id) : (await storage.bookmarks.get(id))?.updatedAt !== updatedAt)
      waiting.push(session);
  }
  return waiting;
}

function titleOf(text = ""): string {
  return maskCredentials(text).trim().replace(/\n.*/s, "").slice(0, LONGEST_TITLE);
}

function requireAll(ids: readonly string[], { sessions, hint }: SessionSource): void {
  const missing = ids.find((id) => !sessions.some((session) => session.id === id));
  if (missing !== undefined)
    throw new MetierError("unknown-session", `This project has no session ${missing}. ${hint}`);
}
