import { Plane, Vector3, type Ray } from "three";
import { ask } from "../bridge";
import type { WorldPoint } from "../space";
import type { Viewer } from "../viewer";

export interface Aim {
  point: Vector3;
  /** The surface normal, or zero if the ray hit nothing. */
  normal: Vector3;
}

/** The part of a ray that is inside the map and is not cut away by the section plane. */
function spanOf({ space, stage }: Viewer, ray: Ray): [Vector3, Vector3] | undefined {
  const box = space.bounds.clone().expandByScalar(1).intersect(stage.lighting.kept);
  const from = box.containsPoint(ray.origin) ? ray.origin : ray.intersectBox(box, new Vector3());
  const back = ray.clone().recast(ray.origin.distanceTo(box.getCenter(new Vector3())) + space.diagonal + 4);
  back.direction.negate();
  const to = back.intersectBox(box, new Vector3());
  return from && to ? [from, to] : undefined;
}

/**
 * The surface that a ray from the camera meets. If there is none, it is where the ray passes the height of the
 * camera's target, or else its middle. It is undefined if the ray misses the map.
 */
export async function aim(viewer: Viewer, ray: Ray): Promise<Aim | undefined> {
  const { space, stage } = viewer;
  const span = spanOf(viewer, ray);
  if (!span) return undefined;
  const [from, to] = span;
  const { hit } = await ask("cast", { from: space.toWorld(from), to: space.toWorld(to), ignoreBodies: true });
  if (hit?.normal) return { point: space.toGrid(hit.point), normal: new Vector3().copy(hit.normal) };
  const level = ray.intersectPlane(
    new Plane().setFromNormalAndCoplanarPoint(space.up, stage.target),
    new Vector3(),
  );
  const isInside = level && space.bounds.containsPoint(level) && stage.lighting.kept.containsPoint(level);
  return { point: isInside ? level : from.clone().lerp(to, 0.5), normal: new Vector3() };
}

/**
 * A place for a flyer of that radius, in world units. It is clear of the surface and the bounds by the radius, plus
 * the padding that the bake may have added.
 */
export function standOff({ space }: Viewer, { point, normal }: Aim, radius: number): WorldPoint {
  const room = space.toVoxels(radius) + 2;
  const inner = space.bounds.clone().expandByScalar(-room);
  const place = point.clone().addScaledVector(normal, room);
  return space.toWorld(inner.isEmpty() ? place : inner.clampPoint(place, place));
}

/** If there is a ceiling over `point`, and the camera is above it, the part of the ray that is under it. */
export async function underCeiling({ space }: Viewer, ray: Ray, point: Vector3): Promise<Ray> {
  const from = point.clone().add(space.up);
  const to = from.clone().addScaledVector(space.up, space.diagonal);
  const { hit } = await ask("cast", { from: space.toWorld(from), to: space.toWorld(to), ignoreBodies: true });
  const ceiling = new Plane().setFromNormalAndCoplanarPoint(
    space.up,
    space.toGrid(hit?.point).lerp(from, 0.5),
  );
  const isAbove = hit && ray.origin.dot(space.up) > space.toGrid(hit.point).dot(space.up);
  return isAbove ? ray.clone().recast(ray.intersectsPlane(ceiling) ? ray.distanceToPlane(ceiling) : 0) : ray;
}

/** Like aim(), but throws if the ray misses the map. */
export async function aimInside(viewer: Viewer, ray: Ray): Promise<Aim> {
  const found = await aim(viewer, ray);
  if (!found) throw new Error("That is outside the map.");
  return found;
}
