// Turns the path test's settings into a query, and into the equivalent command line.

import { Locomotion } from "../../generated/airlane/v1/walkers_pb";
import type { PathQuery } from "../bridge";
import { CHOICES, type Values } from "../settings";
import { spell, type Space } from "../space";
import { obstacleOptions } from "./linked_obstacles";

/** The expansion budget of the page's searches, so that none occupies a server worker for long. */
export const BUDGET = 250_000;

export const QUERY_SETTINGS = [
  "from",
  "to",
  "locomotion",
  "radius",
  "walker",
  "snap",
  "algorithm",
  "heuristic",
  "weight",
  "unitCost",
  "bias",
  "graph",
  "waypoints",
  "smoothing",
  "aircraft",
  "speed",
  "turn",
  "climb",
  "depart",
  "takeLinks",
] as const;

/** The settings of a search that is just one A*. */
export const PLAIN = { aircraft: false, depart: undefined, takeLinks: false };

/** A walking query uses only the first two of these. */
const SEARCH_CHOICES = ["algorithm", "heuristic", "graph", "waypoints", "smoothing"] as const;

function searchChoicesOf(now: Values): readonly (typeof SEARCH_CHOICES)[number][] {
  return now.locomotion === "walk" ? SEARCH_CHOICES.slice(0, 2) : SEARCH_CHOICES;
}

/** Leaves out the settings that do not go together: only a flyer is an aircraft or has times, and those take no links. */
export function extrasOf(now: Values): Pick<Values, keyof typeof PLAIN> {
  const { aircraft, depart } = now.locomotion === "fly" ? now : PLAIN;
  return { aircraft, depart, takeLinks: now.takeLinks && !aircraft && depart === undefined };
}

/** Undefined until both ends are placed. */
export function queryOf(now: Values, space: Space): PathQuery | undefined {
  if (!now.from || !now.to) return undefined;
  const choices = searchChoicesOf(now).map((key): [string, number] => [
    key,
    CHOICES[key].findIndex((word) => word === now[key]),
  ]);
  const { aircraft, depart, takeLinks } = extrasOf(now);
  const query = {
    links: takeLinks,
    curve: aircraft
      ? { minSpeed: now.speed, maxSpeed: now.speed, turnRadius: now.turn, climbAngle: now.climb }
      : undefined,
    departure: depart === undefined ? undefined : { time: depart, speed: now.speed },
    start: now.from,
    goal: now.to,
    snapDistance: now.snap,
    maxExpansions: BUDGET,
    search: {
      ...Object.fromEntries(choices),
      weight: now.weight,
      unitCost: now.unitCost,
      largeCellBias: now.bias,
    },
  };
  if (now.locomotion === "fly") return { ...query, radius: now.radius };
  const { radius, height, step, maxSlope } = space.outline.walkers[now.walker] ?? {};
  return { ...query, locomotion: Locomotion.WALK, walker: { radius, height, step, maxSlope } };
}

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function commandOf(now: Values, space: Space, target: string[]): string | undefined {
  if (!now.from || !now.to) return undefined;
  const words: (string | number)[] = [
    "airlane",
    "route",
    ...target,
    ...obstacleOptions(now.placed),
    "--from",
    spell(now.from),
    "--to",
    spell(now.to),
  ];
  const walker = space.outline.walkers[now.walker];
  if (now.locomotion === "fly") words.push("--radius", now.radius);
  else words.push("--walk");
  if (now.locomotion === "walk" && walker) {
    words.push("--walker", [walker.radius, walker.height, walker.step].join());
    if (walker.maxSlope !== undefined) words.push("--max-slope", walker.maxSlope);
  }
  const { aircraft, depart, takeLinks } = extrasOf(now);
  if (aircraft) words.push("--min-speed", now.speed, "--turn-radius", now.turn, "--climb-angle", now.climb);
  if (depart !== undefined) words.push("--depart", depart);
  if (aircraft || depart !== undefined) words.push("--speed", now.speed);
  if (takeLinks) words.push("--links");
  if (now.snap !== undefined) words.push("--snap", now.snap);
  for (const key of searchChoicesOf(now)) {
    if (now[key] !== CHOICES[key][0]) words.push(`--${key}`, now[key]);
  }
  if (now.weight !== undefined) words.push("--weight", now.weight);
  if (now.unitCost) words.push("--unit-cost");
  if (now.bias > 0) words.push("--bias", now.bias);
  return words.map((word) => quoted(String(word))).join(" ");
}
