import { ConeGeometry, Matrix4, type Color, type Vector3 } from "three";
import { PALETTE } from "../stage/palette";
import { ShapeBatch } from "../stage/shape_batch";
import { Strokes } from "../stage/strokes";
import { count } from "../ui/format";
import type { Viewer } from "../viewer";

/** Its tip is at the origin, and it points along -z. */
const ARROWHEAD = new ConeGeometry(0.35, 1, 8).translate(0, -0.5, 0).rotateX(-Math.PI / 2);

/** Draws each link as a line, with an arrowhead at each end where a traveller comes out. */
export function addLinks({ stage, space, settings, world, legend }: Viewer): void {
  const lines = new Strokes(stage, 3);
  const heads = new ShapeBatch(stage, { uncut: true });
  const explain = legend.place();
  const addHead = (from: Vector3, to: Vector3, colour: Color): void => {
    const size = Math.min(
      from.distanceTo(to) / 4,
      Math.max(4, space.toVoxels(4 * (space.outline.radii[0] ?? 0))),
    );
    heads.add(
      ARROWHEAD,
      new Matrix4()
        .lookAt(from, to, space.up)
        .multiply(new Matrix4().makeScale(size, size, size))
        .setPosition(to),
      colour,
    );
  };
  const show = (): void => {
    const links = settings.now.links ? world.things.links : [];
    lines.show(
      links.map((link) => {
        const [from, to] = [space.toGrid(link.from), space.toGrid(link.to)];
        const colour = link.enabled === false ? PALETTE.disabled : PALETTE.link;
        addHead(from, to, colour);
        if (link.twoWay) addHead(to, from, colour);
        return { points: [from, to], colour };
      }),
    );
    heads.show();
    const list = links.some((link) => link.enabled === false)
      ? [{ colour: PALETTE.disabled, label: "disabled" }]
      : [];
    explain(
      links.length > 0
        ? { title: "Links", colour: PALETTE.link, note: count(links.length), list }
        : undefined,
    );
  };
  settings.watch(["links"], show);
  world.changed.listen(show);
}
