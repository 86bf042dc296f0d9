// The controls of `airlane-demo`. client/examples/demo/game_host.h handles their commands.

import { Things_Role } from "../../generated/airlane/v1/inspection_pb";
import { sendJson } from "../bridge";
import { Chore } from "../chore";
import type { Cameras } from "../stage/cameras";
import { HeldKeys } from "../stage/held_keys";
import { Marker } from "../stage/marker";
import { PALETTE } from "../stage/palette";
import { addControls, button, element, isTyping, row } from "../ui/dom";
import { labelled, menu } from "../ui/fields";
import { reportFailure, showNotice } from "../ui/notice";
import type { Viewer } from "../viewer";
import { Tour, type Sight } from "./demo_tour";

interface Report {
  sights: Sight[];
  voxel_sizes: number[];
}

export function addDemo(viewer: Viewer, cameras: Cameras): void {
  const { stage, space, world } = viewer;
  const tour = new Tour(viewer, cameras);
  const voxelSize = menu([]);
  // The page reloads once the world has the new map.
  const rebuild = (newCity: boolean): void => {
    showNotice("Baking the city…");
    // The menu is empty until the first report.
    const size = voxelSize.length > 0 ? Number(voxelSize.value) : space.outline.voxelSize;
    sendJson("demo", { new_city: newCity, voxel_size: size }).catch(reportFailure);
  };
  voxelSize.addEventListener("change", () => rebuild(false));
  const fire = (): void => void sendJson("demo", { fire: true }).catch(reportFailure);
  addControls(
    "Demo",
    true,
    element("p", "help", "Arrows steer your craft; R climbs; F dives; Space fires."),
    row(
      button("Fire", fire),
      button("New city", () => rebuild(true)),
    ),
    labelled("Voxel size", voxelSize),
  );
  // Space would also press whichever button was clicked last. One that the keyboard has chosen keeps it.
  addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && target instanceof HTMLButtonElement) stage.canvas.focus();
  });
  addEventListener("keydown", (event) => {
    if (
      event.code !== "Space" ||
      isTyping(event) ||
      ![stage.canvas, document.body].some((each) => each === event.target)
    )
      return;
    event.preventDefault();
    if (!event.repeat) fire();
  });

  const steering: Chore = new Chore(async () => {
    const report = (await sendJson("demo", {
      steer: keys.direction(stage.camera, true).toArray(),
    })) as Report;
    if (voxelSize.length === 0) {
      voxelSize.append(
        ...report.voxel_sizes.map(
          (size) => new Option(String(size), String(size), false, size === space.outline.voxelSize),
        ),
      );
    }
    tour.show(report.sights);
  }, 50);
  const keys = new HeldKeys(
    { ahead: ["ArrowUp", "ArrowDown"], right: ["ArrowRight", "ArrowLeft"], up: ["KeyR", "KeyF"] },
    steering.restart,
  );
  world.polled.listen(steering.repeat);

  const marker = new Marker(stage, "▼", PALETTE.craft, { raised: true });
  world.changed.listen(() => {
    const craft = world.things.things.find(({ role, name }) => role === Things_Role.BODY && name === "craft");
    marker.place(craft && space.toGrid(craft.pose?.position));
  });
}
