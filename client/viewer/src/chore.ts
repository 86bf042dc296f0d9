import { beginWork, during } from "./activity";
import { reportFailure } from "./ui/notice";

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Work that keeps something up to date. It never runs twice at once, and requests that pile up count as one. */
export class Chore {
  private running = false;
  /** Set while a run is wanted that has not begun. */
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

  /** What is under way is of no use any more. */
  readonly restart = (): void => {
    this.stale = true;
    this.wake?.();
    this.repeat();
  };

  /** What is under way may finish. Repeats leave the server at least as much rest as work. */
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
        setTimeout(resolve, Math.max(this.leastRest, performance.now() - began));
      });
    }
    this.running = false;
  }
}
