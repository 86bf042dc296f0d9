import type { Programs } from "./programs";

// A floor with a wall across it at x = 32. The wall has a door at z = 8, and the corner at low x and high z has a
// sealed room.
const SCENE = `
version = 1
voxel_size = 0.5
radii = [0.5, 2]
bounds = [[0, -1, 0], [64, 15, 48]]

[[walker]]
radius = 0.5
height = 2
step = 0.5

[[volume]]
name = "courtyard"
bounds = [[0, -1, 0], [64, 15, 48]]
${[
  { size: [64, 1, 48], at: [32, -0.5, 24] },
  { size: [2, 15, 4], at: [32, 7.5, 2] },
  { size: [2, 15, 36], at: [32, 7.5, 30] },
  { size: [12, 15, 1], at: [6, 7.5, 38] },
  { size: [1, 15, 10], at: [12, 7.5, 43] },
]
  .map(({ size, at }, i) => `[[shape]]\nname = "block-${i}"\nbox = [${size}]\nat = [${at}]\n`)
  .join("\n")}`;

export const WEST = [10, 0, 24];
export const EAST = [54, 0, 24];
export const DOOR = [32, 0, 8];
export const SEALED = [5, 4, 44];

/** Nearly from above, so that all of the floor can be clicked. */
export const FROM_ABOVE = { eye: "32,90,4", target: "32,0,24" };
export const ACROSS = { ...FROM_ABOVE, from: "10,3,24", to: "54,3,24" };

export function bakeYard(programs: Programs) {
  programs.write("yard.toml", SCENE);
  programs.shell("airlane bake yard.toml -o yard.airmap");
  return "yard.airmap";
}

export function hostYard(programs: Programs) {
  programs.shell(`airlane map upload yard ${bakeYard(programs)}`);
  programs.shell("airlane world create yard --map yard");
}
