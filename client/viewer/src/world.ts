import { create } from "@bufbuild/protobuf";
import {
  Things_AnswerSchema,
  type Outline_Answer,
  type Things_Answer,
} from "../generated/airlane/v1/inspection_pb";
import { allWorkDone } from "./activity";
import { inspect, type Stamp } from "./bridge";
import { Chore, sleep } from "./chore";
import { isLinkLost, setLinkLost } from "./link";
import { Signal } from "./signal";
import { showLink, showLostLink } from "./ui/notice";

/** A poll that takes longer shows that the server hangs. The page goes on waiting for the answer. */
const PATIENCE_MS = 2000;

/** Follows the world that the page shows, through restarts of its server. */
export class World {
  /** The world has a new revision, or the connection is restored. */
  readonly changed = new Signal();
  readonly lost = new Signal();
  /** The connection is restored, so listeners should retry whatever failed meanwhile. */
  readonly recovered = new Signal();
  /** Emitted after each poll, whether or not the world changed. */
  readonly polled = new Signal();
  /** The world was replaced by one with a different map. */
  readonly replaced = new Signal();

  things = create(Things_AnswerSchema);
  revision = -1n;
  private epoch: bigint;
  private pauses = 0;
  private readonly poll: Chore;

  constructor(
    private readonly outline: Outline_Answer & Stamp,
    live: boolean,
  ) {
    this.epoch = outline.epoch;
    this.poll = new Chore(() => this.look(), live ? 40 : 1000);
  }

  /** Starts polling, or polls again at once, such as after an edit. */
  refresh(): void {
    this.poll.restart();
  }

  /**
   * Polls once, then pauses polling until the page has shown the result, so it returns even in a moving
   * world.
   */
  async catchUp(): Promise<void> {
    this.pauses++;
    this.refresh();
    await allWorkDone();
    this.pauses--;
    this.poll.repeat();
  }

  private async look(): Promise<void> {
    if (this.pauses === 0) this.poll.repeat();
    let found: Things_Answer & Stamp;
    const watchdog = setTimeout(() => this.lose(new Error("no answer has come")), PATIENCE_MS);
    try {
      found = await inspect("things", {});
      if (found.epoch !== this.epoch) await this.adopt();
    } catch (error) {
      clearTimeout(watchdog);
      this.lose(error);
      await sleep(500);
      return;
    }
    clearTimeout(watchdog);
    const [lost, revision] = [isLinkLost(), this.revision];
    setLinkLost(false);
    this.things = found;
    this.revision = found.revision;
    showLink(found);
    if (lost) this.recovered.emit();
    if (lost || revision !== found.revision) this.changed.emit();
    this.polled.emit();
  }

  private lose(error: unknown): void {
    setLinkLost(true);
    this.lost.emit();
    showLostLink(error);
  }

  /** Switches to a new world that has the same name. */
  private async adopt(): Promise<void> {
    const { contentHash, epoch } = await inspect("outline", {});
    this.epoch = epoch;
    setLinkLost(true);
    if (contentHash === "" || contentHash !== this.outline.contentHash) {
      this.replaced.emit();
      throw new Error("it has another map now");
    }
  }
}
