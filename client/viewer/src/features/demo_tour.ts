import type { WorldPoint } from "../space";
import type { Cameras } from "../stage/cameras";
import { addReadings, button, element, prefersStillness } from "../ui/dom";
import type { Viewer } from "../viewer";

/** As in client/examples/demo/act.h. */
export interface Sight {
  title: string;
  caption: string;
  status: string;
  focus: WorldPoint;
  distance: number;
}

const INVITATION = "Choose a sight, or click an agent.";
const OVERVIEW_MS = 4000;
const STOP_MS = 11_000;

/** Lists the demo's sights, and takes the camera to them: by itself at first, until the user does anything. */
export class Tour {
  private readonly list = element("dl", "sights");
  private readonly caption = element("p", "help", INVITATION);
  private readonly rows = new Map<string, { chooser: HTMLElement; status: HTMLElement }>();
  private sights: Sight[] = [];
  private watched: string | undefined;
  private timer: number | undefined;

  constructor(
    private readonly viewer: Viewer,
    private readonly cameras: Cameras,
  ) {
    const { settings, stage } = viewer;
    addReadings("Sights", this.list, this.caption);
    cameras.released.listen(() => this.watch(undefined));
    settings.watch(["agent"], (now) => now.agent !== "" && this.watch(undefined));
    stage.canvas.addEventListener("contextmenu", () => this.watch(undefined));
    for (const name of ["pointerdown", "wheel", "keydown"]) {
      addEventListener(name, () => clearTimeout(this.timer), { capture: true, passive: true });
    }
    if (!settings.now.eye && !prefersStillness()) this.goOn(OVERVIEW_MS);
  }

  show(sights: Sight[]): void {
    this.sights = sights;
    for (const sight of sights) {
      this.rowOf(sight).textContent = sight.status;
      if (sight.title !== this.watched) continue;
      this.caption.textContent = sight.caption;
      this.cameras.follow(this.viewer.space.toGrid(sight.focus));
    }
  }

  private rowOf({ title }: Sight): HTMLElement {
    const known = this.rows.get(title);
    if (known) return known.status;
    const chooser = button(title, () =>
      this.watch(title === this.watched ? undefined : this.sights.find((sight) => sight.title === title)),
    );
    const status = element("dd");
    this.list.append(element("dt", "", chooser), status);
    this.rows.set(title, { chooser, status });
    return status;
  }

  private watch(sight: Sight | undefined): void {
    const { space, settings } = this.viewer;
    this.watched = sight?.title;
    for (const [title, { chooser }] of this.rows) chooser.ariaPressed = String(title === this.watched);
    this.caption.textContent = sight?.caption ?? INVITATION;
    if (!sight) return;
    settings.set({ agent: "" });
    this.cameras.follow(space.toGrid(sight.focus), space.toVoxels(sight.distance));
  }

  /** The tour stays at the last sight. */
  private goOn(milliseconds: number): void {
    this.timer = window.setTimeout(() => {
      const next = this.sights[this.sights.findIndex((sight) => sight.title === this.watched) + 1];
      if (next) this.watch(next);
      if (next ?? this.sights.length === 0) this.goOn(STOP_MS);
    }, milliseconds);
  }
}
