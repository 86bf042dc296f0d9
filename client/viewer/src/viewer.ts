import type { Setup } from "./bridge";
import type { Settings } from "./settings";
import type { Space } from "./space";
import type { Pointer } from "./stage/pointer";
import type { Stage } from "./stage/stage";
import type { Legend } from "./ui/legend";
import type { World } from "./world";

/** The shared objects that every feature of the page is given. */
export interface Viewer {
  readonly setup: Setup;
  readonly space: Space;
  readonly settings: Settings;
  readonly world: World;
  readonly stage: Stage;
  readonly pointer: Pointer;
  readonly legend: Legend;
}
