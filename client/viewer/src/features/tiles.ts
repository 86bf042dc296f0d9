import { Failure_Cause } from "../../generated/airlane/v1/paths_pb";
import { BoxBatch, BoxList } from "../stage/box_batch";
import { PALETTE } from "../stage/palette";
import { count } from "../ui/format";
import type { Viewer } from "../viewer";

/** Draws each tile's footprint on the bottom of the map, in a colour that says whether it is loaded. */
export function addTiles({ stage, space, settings, world, legend, blamed }: Viewer): void {
  const { tiles } = space.outline;
  const plates = new BoxBatch(stage, { faces: 0.14, edges: 0.9, xray: true });
  const explain = legend.place();
  const up = space.up.y === 1 ? "y" : "z";
  let culprit: string | undefined;
  const show = (): void => {
    const parts = new Set(world.things.parts.map((part) => part.name));
    const boxes = new BoxList();
    for (const { name, bounds } of settings.now.tiles ? tiles : []) {
      const box = space.boxToGrid(bounds).intersect(space.bounds);
      // A gap between the plates keeps each one's edges its own colour.
      box.expandByScalar(-(box.max.x - box.min.x) / 100);
      box.min[up] = box.max[up] = space.bounds.min[up];
      boxes.add(
        box,
        name === culprit ? PALETTE.failure : parts.has(name) ? PALETTE.loaded : PALETTE.unloaded,
      );
    }
    plates.show(boxes);
    const loaded = tiles.filter((tile) => parts.has(tile.name)).length;
    const list = [
      { colour: PALETTE.loaded, label: `${count(loaded)} loaded` },
      { colour: PALETTE.unloaded, label: `${count(tiles.length - loaded)} not loaded` },
      ...(culprit ? [{ colour: PALETTE.failure, label: `the path needs ${culprit}` }] : []),
    ];
    explain(settings.now.tiles ? { title: "Tiles", note: count(tiles.length), list } : undefined);
  };
  settings.watch(["tiles"], show);
  world.changed.listen(show);
  blamed.listen((failure) => {
    culprit = failure?.cause === Failure_Cause.TILE ? failure.name : undefined;
    show();
  });
}
