// Turns a path into the points to draw.

import { MathUtils, Vector3 } from "three";
import type { Path } from "../../generated/airlane/v1/paths_pb";
import type { Space } from "../space";

const WINGS = 40;

/** The stretches between the path's links. */
export function stretchesOf(space: Space, path?: Path): Vector3[][] {
  if (!path || path.points.length === 0) return [];
  const points = path.points.map((point) => space.toGrid(point));
  const starts = [0, ...path.links.map(({ index }) => index + 1)];
  return starts.map((start, i) => points.slice(start, starts[i + 1]));
}

/** Bars across an aircraft's curve, which lean as its wings do. */
export function wingsOf(space: Space, path?: Path): Vector3[][] {
  if (!path?.curve) return [];
  const { headings, banks } = path.curve;
  const spacing = space.toVoxels(path.length) / WINGS;
  const wings: Vector3[][] = [];
  let last: Vector3 | undefined;
  headings.forEach((each, i) => {
    const centre = space.toGrid(path.points[i]);
    if (last && last.distanceTo(centre) < spacing) return;
    last = centre;
    const heading = new Vector3().copy(each);
    const half = heading
      .clone()
      .cross(space.up)
      .setLength(spacing / 2);
    half.applyAxisAngle(heading, MathUtils.degToRad(banks[i] ?? 0));
    wings.push([centre.clone().sub(half), centre.clone().add(half)]);
  });
  return wings;
}

/** Where a timed path is at that time, if it has times. */
export function positionAt(space: Space, time: number, path?: Path): Vector3 | undefined {
  const times = path?.times ?? [];
  if (!path || times.length === 0) return undefined;
  const next = times.findIndex((each) => each > time);
  if (next <= 0) return space.toGrid(path.points.at(next));
  const share = MathUtils.inverseLerp(times[next - 1] ?? 0, times[next] ?? 0, time);
  return space.toGrid(path.points[next - 1]).lerp(space.toGrid(path.points[next]), share);
}
