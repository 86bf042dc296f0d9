import type { Cameras } from "../stage/cameras";
import { addControls, button, element, row } from "../ui/dom";
import { Fields } from "../ui/fields";
import type { Viewer } from "../viewer";

/** The panel for the camera and the section plane. */
export function addViewControls({ settings }: Viewer, cameras: Cameras): void {
  const fields = new Fields(settings);
  const cut = element(
    "div",
    "",
    fields.slider("cut", "Cut at", "%"),
    fields.check("flip", "Keep the other side"),
  );
  const help = element("p", "help");
  addControls(
    "View",
    true,
    fields.choice("camera", "Camera", ["Orbit", "Fly through"]),
    help,
    fields.choice("section", "Section", ["None", "Across x", "Across y", "Across z"]),
    cut,
    row(
      button("Show all", () => cameras.showAll()),
      fields.check("level", "Level"),
    ),
  );
  settings.watch(["section", "camera"], (now) => {
    cut.hidden = now.section === "off";
    help.textContent = now.camera === "fly" ? "Drag looks; W A S D Q E fly." : "Drag turns; right-drag pans.";
  });
}
