import type { WorldPoint } from "../space";

const WHOLE = new Intl.NumberFormat("en");
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const FOUR_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function count(value: number): string {
  return (value < 1e6 ? WHOLE : SHORT).format(Math.round(value));
}

export function several(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function length(value: number): string {
  return FOUR_DIGITS.format(value);
}

export function point({ x, y, z }: WorldPoint = { x: 0, y: 0, z: 0 }): string {
  return [x, y, z].map((value) => Number(value.toFixed(1))).join(", ");
}

export function micros(value: number): string {
  if (value < 1e3) return `${THREE_DIGITS.format(value)} µs`;
  return value < 1e6 ? `${THREE_DIGITS.format(value / 1e3)} ms` : `${THREE_DIGITS.format(value / 1e6)} s`;
}

export function duration(value?: { seconds: bigint; nanos: number }): string {
  return micros(value ? Number(value.seconds) * 1e6 + value.nanos / 1e3 : 0);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
