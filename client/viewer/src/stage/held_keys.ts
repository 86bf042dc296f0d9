import { Vector3, type Camera } from "three";
import { isTyping } from "../ui/dom";

type Pair = [forth: string, back: string];

/** Turns six keys into a direction. It uses their physical positions, so it suits any keyboard layout. */
export class HeldKeys {
  private readonly held = new Set<string>();

  constructor(
    private readonly keys: { ahead: Pair; right: Pair; up: Pair },
    changed: () => void,
  ) {
    const codes = Object.values(keys).flat();
    addEventListener("keydown", (event) => {
      if (!codes.includes(event.code) || isTyping(event)) return;
      event.preventDefault();
      this.held.add(event.code);
      if (!event.repeat) changed();
    });
    addEventListener("keyup", (event) => {
      if (this.held.delete(event.code)) changed();
    });
    addEventListener("blur", () => this.held.clear());
  }

  /** The result's length is at most 1. With `level`, forward is horizontal wherever the camera looks. */
  direction(camera: Camera, level: boolean): Vector3 {
    const push = ([forth, back]: Pair): number => Number(this.held.has(forth)) - Number(this.held.has(back));
    const right = new Vector3(1, 0, 0).applyQuaternion(camera.quaternion);
    const ahead = level ? camera.up.clone().cross(right) : camera.getWorldDirection(new Vector3());
    return ahead
      .multiplyScalar(push(this.keys.ahead))
      .addScaledVector(right, push(this.keys.right))
      .addScaledVector(camera.up, push(this.keys.up))
      .normalize();
  }
}
