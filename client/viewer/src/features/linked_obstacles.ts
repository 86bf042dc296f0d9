// A map's file has no obstacles, so the page's address and its route command carry those that the user has added.

import { Things_Role, type Things_Thing } from "../../generated/airlane/v1/inspection_pb";
import { listObstacles, type Update } from "../bridge";
import { Chore } from "../chore";
import { spell } from "../space";
import type { Viewer } from "../viewer";
import { newName, removal, type Edits } from "./edits";

/** Each is X,Y,Z,RADIUS for a sphere or X,Y,Z,SX,SY,SZ for a box, and semicolons join them. */
function spellAll(things: Things_Thing[]): string {
  const spelt = things.flatMap(({ role, pose, form }) => {
    const shape = role === Things_Role.OBSTACLE && form.case === "shape" ? form.value.kind : undefined;
    const size =
      shape?.case === "sphere"
        ? String(shape.value.radius)
        : shape?.case === "box" && shape.value.size && spell(shape.value.size);
    return size && pose?.position ? [`${spell(pose.position)},${size}`] : [];
  });
  return spelt.sort().join(";");
}

function numbersOf(placed: string): number[][] {
  return placed
    .split(";")
    .map((each) => each.split(",").map(Number))
    .filter((numbers) => [4, 6].includes(numbers.length) && numbers.every(Number.isFinite));
}

/** The options that give `airlane route --map` the same obstacles. */
export function obstacleOptions(placed: string): string[] {
  return numbersOf(placed).flatMap((numbers) => [
    numbers.length === 4 ? "--sphere-at" : "--box-at",
    numbers.join(),
  ]);
}

export function addition(name: string, [x, y, z, width, height, depth]: number[]): Update {
  const kind =
    height === undefined
      ? ({ case: "sphere", value: { radius: width } } as const)
      : ({ case: "box", value: { size: { x: width, y: height, z: depth } } } as const);
  return { kind: { case: "putObstacle", value: { name, shape: { kind }, pose: { position: { x, y, z } } } } };
}

/** A link replaces the world's obstacles with its own. An address with no settings leaves them alone. */
export function keepObstaclesInLink({ settings, world }: Viewer, edits: Edits): void {
  let wanted = location.hash.length > 1 ? settings.now.placed : undefined;
  const replacing = new Chore(async () => {
    const placed = wanted;
    wanted = undefined;
    if (placed === undefined || placed === spellAll(world.things.things)) return;
    const old = await listObstacles();
    const fresh = numbersOf(placed).map((numbers) => ({ name: newName(), numbers }));
    if (old.length + fresh.length === 0) return;
    await edits.apply(
      [...old.map(({ name }) => removal(name)), ...fresh.map(({ name, numbers }) => addition(name, numbers))],
      [
        ...fresh.map(({ name }) => removal(name)),
        ...old.map((value): Update => ({ kind: { case: "putObstacle", value } })),
      ],
    );
  });
  addEventListener("hashchange", () => {
    wanted = settings.now.placed;
    replacing.restart();
  });
  world.changed.listen(() => {
    if (wanted !== undefined) replacing.restart();
    settings.set({ placed: spellAll(world.things.things) });
  });
}
