import { beginWork, during } from "./activity";
import { linkedSince } from "./link";
import { reportFailure } from "./ui/notice";

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * A background task that keeps something up to date. Runs never overlap, and pending requests merge into one.
 */
export class Chore {
  private running = false;
  /** Set while a run has been requested but has not begun. */
  private endWait: (() => void) | undefined;
  private stale = false;
  private wake: (() => void) | undefined;

  /**
   * @param work should stop, and show nothing, once `isStale()`.
   * @param leastRest is the milliseconds between a run and a repeat.
   */
  constructor(
    private readonly work: (isStale: () => boolean) => Promise<void>,
    private readonly leastRest = 0,
  ) {}

  /** Marks the current run as stale, and starts another as soon as it returns. */
  readonly restart = (): void => {
    this.stale = true;
    this.wake?.();
    this.repeat();
  };

  /**
   * Runs again after the current run. It first waits at least as long as that run took, to spare the server.
   * The time for which the server was away does not count.
   */
  readonly repeat = (): void => {
    this.endWait ??= beginWork();
    if (!this.running) void this.run();
  };

  private async run(): Promise<void> {
    const isStale = (): boolean => this.stale;
    this.running = true;
    while (this.endWait) {
      this.endWait();
      this.endWait = undefined;
      this.stale = false;
      const began = performance.now();
      await during(this.work(isStale).catch(reportFailure));
      if (isStale()) continue;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        setTimeout(resolve, Math.max(this.leastRest, linkedSince(began)));
      });
    }
    this.running = false;
  }
}
