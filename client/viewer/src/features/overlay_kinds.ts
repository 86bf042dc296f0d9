// What each overlay lists, and how it is coloured.

import { Box3, Vector3, type Color } from "three";
import { CellList_Kind, type CellList_Answer } from "../../generated/airlane/v1/inspection_pb";
import type { Flag } from "../settings";
import { BoxList, type Look } from "../stage/box_batch";
import { coolRamp, PALETTE, ramp, series, warmRamp } from "../stage/palette";
import { count } from "../ui/format";
import type { Entry } from "../ui/legend";

export type Cells = Pick<CellList_Answer, "corners" | "values">;

interface Levels {
  root: number;
  finest: number;
}

interface Painting {
  /** One list of boxes for each of the overlay's looks. */
  lists: BoxList[];
  entry: Omit<Entry, "title">;
}

export interface OverlayKind {
  flag: Flag;
  title: string;
  kind: CellList_Kind;
  looks: Look[];
  /** Whether a slice draws this overlay as a flat sheet of tiles. */
  tiles?: boolean;
  /** Whether to fetch every octree level, ignoring the level filter. */
  allLevels?: boolean;
  paint: (cells: Cells, levels: Levels) => Painting;
}

export function forEachCell({ corners, values }: Cells, visit: (box: Box3, value: number) => void): void {
  const box = new Box3();
  values.forEach((value, i) => {
    box.min.fromArray(corners, 6 * i);
    box.max.fromArray(corners, 6 * i + 3);
    visit(box, value);
  });
}

function listOf(cells: Cells, colourOf: (value: number, size: Vector3) => Color | undefined): BoxList {
  const list = new BoxList();
  const size = new Vector3();
  forEachCell(cells, (box, value) => {
    const colour = colourOf(value, box.getSize(size));
    if (colour) list.add(box, colour);
  });
  return list;
}

function byLevel(scale: (share: number) => Color): OverlayKind["paint"] {
  return (cells, { root }) => {
    const colourOf = (level: number) => scale(level / Math.max(1, root - 1));
    const levels = [...new Set(cells.values)].sort((a, b) => a - b);
    return {
      lists: [listOf(cells, colourOf)],
      entry: { scale: levels.map((level) => ({ colour: colourOf(level), label: String(level) })) },
    };
  };
}

function inOneColour(colour: Color): OverlayKind["paint"] {
  return (cells) => ({ lists: [listOf(cells, () => colour)], entry: { colour } });
}

// The largest region would hide the others, so only its larger boxes are drawn, and faintly. The other
// regions show through walls.
function byRegion(cells: Cells, { finest }: Levels): Painting {
  const volumes = new Map<number, number>();
  forEachCell(cells, ({ min, max }, region) =>
    volumes.set(region, (volumes.get(region) ?? 0) + (max.x - min.x) * (max.y - min.y) * (max.z - min.z)),
  );
  const regions = [...volumes].sort(([, a], [, b]) => b - a).map(([region]) => region);
  const colours = new Map(
    regions.map((region, rank) => [region, series(rank === 0 ? 0 : 1 + ((rank - 1) % 7))]),
  );
  const largest = listOf(cells, (region, size) =>
    region === regions[0] && Math.min(...size) >= 2 ** finest ? series(0) : undefined,
  );
  const others = listOf(cells, (region) => (region === regions[0] ? undefined : colours.get(region)));
  const list = ["largest", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th, and round again"]
    .slice(0, regions.length)
    .map((label, rank) => ({ colour: series(rank), label }));
  return { lists: [largest, others], entry: { note: count(regions.length), list } };
}

// A slab has up to 32 by 32 columns. A sloping slab arrives as one box for each column, and those are drawn
// without edges, which would turn it black.
function bySize(cells: Cells): Painting {
  const colourOf = (columns: number) => ramp(Math.log2(columns) / 10);
  const areaOf = ({ x, y, z }: Vector3): number => x * y + y * z + z * x;
  const part = (isWhole: boolean): BoxList =>
    listOf(cells, (columns, size) =>
      (areaOf(size) === columns) === isWhole ? colourOf(columns) : undefined,
    );
  let slabs = 0;
  forEachCell(cells, (box, columns) => (slabs += areaOf(box.getSize(new Vector3())) / columns));
  const scale = [1, 4, 16, 64, 256, 1024].map((columns) => ({
    colour: colourOf(columns),
    label: String(columns),
  }));
  return { lists: [part(true), part(false)], entry: { scale, note: count(slabs) } };
}

const WIRES = { faces: 0, edges: 0.45 };

export const OVERLAY_KINDS: OverlayKind[] = [
  {
    flag: "free",
    title: "Free nodes, by level",
    kind: CellList_Kind.FREE_NODES,
    looks: [WIRES],
    tiles: true,
    paint: byLevel(coolRamp),
  },
  {
    flag: "solid",
    title: "Solid nodes, by level",
    kind: CellList_Kind.SOLID_NODES,
    looks: [{ faces: 1, edges: 1, rank: 1 }],
    paint: byLevel(warmRamp),
  },
  {
    flag: "boxes",
    title: "Merged boxes",
    kind: CellList_Kind.BOXES,
    looks: [WIRES],
    tiles: true,
    paint: inOneColour(PALETTE.box),
  },
  {
    flag: "portals",
    title: "Portals",
    kind: CellList_Kind.PORTALS,
    looks: [{ faces: 0.03, edges: 0.2 }],
    paint: inOneColour(PALETTE.portal),
  },
  {
    flag: "regions",
    title: "Connected regions",
    kind: CellList_Kind.BOXES,
    looks: [
      { faces: 0, edges: 0.15 },
      { faces: 0.15, edges: 0.3, xray: true },
    ],
    tiles: true,
    allLevels: true,
    paint: byRegion,
  },
  {
    flag: "ground",
    title: "Walkable cells, by columns",
    kind: CellList_Kind.GROUND,
    looks: [
      { faces: 1, edges: 1, rank: 3 },
      { faces: 1, edges: 0, rank: 3 },
    ],
    paint: bySize,
  },
];
