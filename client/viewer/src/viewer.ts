import type { Failure } from "../generated/airlane/v1/paths_pb";
import type { Setup } from "./bridge";
import type { Settings } from "./settings";
import type { Signal } from "./signal";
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
  /** Why the path test has failed, if it has. Whatever draws the culprit draws it in red. */
  readonly blamed: Signal<Failure | undefined>;
}
