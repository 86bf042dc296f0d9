import { CellList_Kind } from "../../generated/airlane/v1/inspection_pb";
import { inspect, pages } from "../bridge";
import { Chore } from "../chore";
import { BoxBatch, BoxList } from "../stage/box_batch";
import { PALETTE } from "../stage/palette";
import { count } from "../ui/format";
import type { Viewer } from "../viewer";

const FADE_SECONDS = 1.2;
const MOST_CHUNKS = 100_000;

/** The hash of each chunk that obstacles have changed, keyed by the chunk's corners. */
async function listChunks(layer: number): Promise<Map<string, number>> {
  const chunks = new Map<string, number>();
  for await (const { corners, values } of pages((page) =>
    inspect("cells", { kind: CellList_Kind.REBUILT_CHUNKS, layer, page }),
  )) {
    values.forEach((hash, i) => chunks.set(corners.slice(6 * i, 6 * i + 6).join(), hash));
    if (chunks.size > MOST_CHUNKS) break;
  }
  return chunks;
}

/** Flashes the chunks whose voxels have changed since the last poll, and then calls `rebuilt`. */
export function addRebuildFlash(
  { settings, stage, world, legend, setup }: Viewer,
  rebuilt: () => void,
): void {
  // A live game rebuilds all the time, so its flashes must not hide the rest of the view.
  const look = setup.live ? { faces: 0.025, edges: 0.3 } : { faces: 0.1, edges: 0.9 };
  const batch = new BoxBatch(stage, look);
  const explain = legend.place();
  let known: { layer: number; chunks: Map<string, number> } | undefined;
  let glow = 0;
  const fade = (seconds: number): boolean => {
    glow = Math.max(0, glow - seconds / FADE_SECONDS);
    batch.fade(look.faces * glow, look.edges * glow);
    if (glow === 0) batch.show();
    return glow > 0;
  };

  const comparing = new Chore(
    async () => {
      const { layer } = settings.now;
      const before = known;
      const chunks = await listChunks(layer);
      known = { layer, chunks };
      if (before?.layer !== layer) return;
      const boxes = new BoxList();
      for (const corners of new Set([...chunks.keys(), ...before.chunks.keys()])) {
        if (chunks.get(corners) !== before.chunks.get(corners))
          boxes.addCorners(corners.split(",").map(Number), 0, PALETTE.rebuilt);
      }
      if (boxes.count === 0) return;
      rebuilt();
      if (!settings.now.obstacles) return;
      batch.show(boxes);
      explain({ title: "Chunks changed in this layer", colour: PALETTE.rebuilt, note: count(boxes.count) });
      glow = 1;
      stage.animate(fade);
    },
    setup.live ? 300 : 0,
  );
  settings.watch(["layer"], comparing.restart);
  // Holes, still parts and tiles change the octree too, but are no obstacles, and so do not flash.
  let level = 0n;
  world.changed.listen(() => {
    comparing.repeat();
    const { sceneryKey, parts } = world.things;
    const before = level;
    level = parts.reduce((sum, part) => sum + (part.moving ? 0n : part.sceneryKey), sceneryKey);
    if (level !== before) rebuilt();
  });
}
