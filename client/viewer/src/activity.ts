// Counts the page's unfinished work: calls to its program, chores, frames that are due, and the like.

let unfinished = 0;

/** The page is busy until the returned function is called, which must happen once. */
export function beginWork(): () => void {
  unfinished++;
  return () => void unfinished--;
}

/** The page is busy until `work` has ended. */
export function during<Result>(work: Promise<Result>): Promise<Result> {
  return work.finally(beginWork());
}

/** Resolves when no work is left. It checks between frames, by which time any follow-up work has begun. */
export async function allWorkDone(): Promise<void> {
  do await new Promise(requestAnimationFrame);
  while (unfinished > 0);
}
