// The user's settings. Those that differ from the defaults are kept in the page's URL, so it can be shared.

import { Signal } from "./signal";
import { spell, type Space, type WorldPoint } from "./space";

/**
 * Each list starts with its default. Search options have the names of `airlane route`, in the API's order.
 */
export const CHOICES = {
  camera: ["orbit", "fly"],
  section: ["off", "x", "y", "z"],
  extent: ["all", "near", "slice"],
  locomotion: ["fly", "walk"],
  algorithm: ["astar", "greedy", "dijkstra"],
  heuristic: ["landmarks", "euclidean", "manhattan"],
  graph: ["boxes", "leaves", "voxels"],
  waypoints: ["faces", "centers"],
  smoothing: ["full", "string", "none"],
  tactic: ["cover", "vantage"],
} as const;

export type Choice = keyof typeof CHOICES;

const FLAGS = {
  level: true,
  flip: false,
  free: false,
  solid: false,
  boxes: false,
  portals: false,
  regions: false,
  ground: false,
  volumes: false,
  zones: true,
  obstacles: true,
  bodies: true,
  flights: true,
  agents: true,
  routes: true,
  follow: true,
  holes: true,
  links: true,
  tiles: true,
  schedules: true,
  aircraft: false,
  takeLinks: false,
  unitCost: false,
  expanded: true,
  raw: true,
  smoothed: true,
  curve: true,
};

export type Flag = keyof typeof FLAGS;

interface Range {
  usual: number | undefined;
  least: number;
  most: number;
  whole?: boolean;
}

function rangesOf(space: Space) {
  const { radii, rootLevel, walkers } = space.outline;
  const voxels = (count: number) => ({
    usual: Number(space.toUnits(count).toPrecision(2)),
    least: 0,
    most: 1e12,
  });
  return {
    cut: { usual: 50, least: 0, most: 100 },
    layer: { usual: 0, least: 0, most: radii.length - 1, whole: true },
    walker: { usual: 0, least: 0, most: Math.max(0, walkers.length - 1), whole: true },
    finest: { usual: Math.max(0, rootLevel - 5), least: 0, most: rootLevel, whole: true },
    coarsest: { usual: rootLevel, least: 0, most: rootLevel, whole: true },
    radius: { usual: radii[0] ?? 0, least: 0, most: radii.at(-1) ?? 0 },
    snap: { usual: undefined, least: 0, most: 1e12 },
    weight: { usual: undefined, least: 0, most: 1e6 },
    bias: { usual: 0, least: 0, most: 1e6 },
    speed: voxels(20),
    turn: voxels(Math.min(40, space.diagonal / 20)),
    climb: { usual: 30, least: 0, most: 90 },
    depart: { usual: undefined, least: -1e12, most: 1e12 },
    ahead: { usual: 0, least: 0, most: 1e12 },
    near: voxels(0),
    far: voxels(Math.min(80, space.diagonal / 4)),
  } satisfies Record<string, Range>;
}

export type Amount = keyof ReturnType<typeof rangesOf>;

/** Undefined leaves the choice to the server, or for `depart` gives a path with no times. */
type Optional = "snap" | "weight" | "depart";

const POINTS = ["eye", "target", "from", "to", "threat"] as const;

export type Values = { [Key in Choice]: (typeof CHOICES)[Key][number] } & Record<Flag, boolean> &
  Record<Exclude<Amount, Optional>, number> &
  Record<Optional, number | undefined> &
  Record<(typeof POINTS)[number], WorldPoint | undefined> & {
    /** The obstacles on a map's file, as linked_obstacles.ts spells them. */
    placed: string;
    /** The chosen agent, as its stream and its id with a colon between them. */
    agent: string;
  };

type Key = keyof Values;

function write(value: Values[Key]): string {
  if (value === undefined) return "";
  return typeof value === "object"
    ? spell(value)
    : String(typeof value === "boolean" ? Number(value) : value);
}

export class Settings {
  readonly ranges: Record<Amount, Range>;
  private readonly defaults: Values;
  private values: Values;
  private readonly changed = new Signal<Key[]>();
  private saving: number | undefined;

  constructor(space: Space) {
    this.ranges = rangesOf(space);
    this.defaults = {
      ...FLAGS,
      placed: "",
      agent: "",
      ...Object.fromEntries(Object.entries(CHOICES).map(([key, words]) => [key, words[0]])),
      ...Object.fromEntries(Object.entries(this.ranges).map(([key, range]) => [key, range.usual])),
      ...Object.fromEntries(POINTS.map((key) => [key, undefined])),
    } as Values;
    this.values = this.readAddress();
    addEventListener("hashchange", () => this.set(this.readAddress()));
  }

  get now(): Readonly<Values> {
    return this.values;
  }

  set(changes: Partial<Values>): void {
    const keys = (Object.keys(changes) as Key[]).filter(
      (key) => write(changes[key]) !== write(this.values[key]),
    );
    if (keys.length === 0) return;
    this.values = { ...this.values, ...changes };
    this.changed.emit(keys);
    // Browsers limit how often the address may change.
    this.saving ??= window.setTimeout(() => this.save(), 300);
  }

  /** Parses one setting. A number is clamped to its range, and unreadable text gives the default. */
  enter(key: Key, text: string): void {
    this.set({ [key]: this.read(key, text) ?? this.defaults[key] });
  }

  /** Calls `follow` now, and after each change to any of the keys. */
  watch(keys: readonly Key[], follow: (values: Readonly<Values>) => void): void {
    this.changed.listen((changed) => {
      if (changed.some((key) => keys.includes(key))) follow(this.values);
    });
    follow(this.values);
  }

  /** Brings the address up to date, and returns it. */
  save(): string {
    clearTimeout(this.saving);
    this.saving = undefined;
    const pairs = (Object.keys(this.defaults) as Key[])
      .filter((key) => write(this.values[key]) !== write(this.defaults[key]))
      .map((key) => `${key}=${write(this.values[key]).replaceAll("+", "")}`);
    history.replaceState(null, "", `#${pairs.join("&")}`);
    return location.href;
  }

  private readAddress(): Values {
    const given = new URLSearchParams(location.hash.slice(1));
    const keys = Object.keys(this.defaults) as Key[];
    return Object.fromEntries(
      keys.map((key) => [key, this.read(key, given.get(key) ?? "") ?? this.defaults[key]]),
    ) as Values;
  }

  private read(key: Key, text: string): Values[Key] {
    if (text === "") return undefined;
    if (key === "placed" || key === "agent") return text;
    if (key in FLAGS) return text !== "0";
    if (key in CHOICES) return CHOICES[key as Choice].find((word) => word === text);
    const numbers = text.split(",").map(Number);
    const [x = 0, y, z] = numbers;
    if (!numbers.every((number) => Math.abs(number) <= 1e12)) return undefined;
    if (!(key in this.ranges)) return y === undefined || z === undefined ? undefined : { x, y, z };
    const { least, most, whole } = this.ranges[key as Amount];
    return Math.min(most, Math.max(least, whole ? Math.round(x) : x));
  }
}
