import { LinkError, update, type Update } from "../bridge";
import { isLinkLost } from "../link";
import { Signal } from "../signal";
import { count, duration } from "../ui/format";
import type { World } from "../world";

/** Does work towards an edit. Unlike the page's other work, that is not tried again, so the user must hear of a lost link. */
export async function whileLinked(work: () => Promise<void>): Promise<void> {
  if (isLinkLost()) throw new Error("The edit was not made, because the world cannot be reached.");
  try {
    await work();
  } catch (error) {
    throw error instanceof LinkError ? new Error(`The edit may not have been made: ${error.message}`) : error;
  }
}

/** Changes the world, and remembers how to take each change back. */
export class Edits {
  /** Says what the last change cost. */
  readonly applied = new Signal<string>();
  private readonly undoings: Update[][] = [];

  constructor(private readonly world: World) {}

  get canUndo(): boolean {
    return this.undoings.length > 0;
  }

  /** Without `undoing`, the change is undone with the one before it. */
  async apply(change: Update[], undoing?: Update[]): Promise<void> {
    const { rebuild } = await update(...change);
    if (undoing) this.undoings.push(undoing);
    this.applied.emit(
      `Rebuilt ${count(Number(rebuild?.chunks ?? 0))} chunks of all layers in ${duration(rebuild?.time)}.`,
    );
    this.world.refresh();
  }

  /** A change that the world refuses to take back, as when a game has removed its obstacle, is forgotten. */
  async undo(): Promise<void> {
    const undoing = this.undoings.pop();
    if (undoing) await this.apply(undoing);
  }
}

/** A random name, so that an obstacle cannot replace one of a game or of another viewer. */
export function newName(): string {
  return `viewer-${Math.random().toString(36).slice(2, 8)}`;
}

export function removal(name: string): Update {
  return { kind: { case: "removeObstacle", value: name } };
}
