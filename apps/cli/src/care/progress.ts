import { progress } from "../terminal/progress.ts";
import { plural } from "../terminal/text.ts";

type OnProgress = (progress: { done: number; total: number }) => void;

/** Shows how far `work` has come through the library's skills. */
export function withProgress<Result>(
  verb: string,
  work: (onProgress: OnProgress) => Promise<Result>,
): Promise<Result> {
  const line = progress();
  return work(({ done, total }) =>
    line.update(`${verb} ${plural(total, "skill")}: ${Math.floor((100 * done) / total)}%`),
  ).finally(line.done);
}
