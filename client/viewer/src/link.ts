// Whether the page is in touch with its world.

/** When the link was last restored. It is infinite while the link is lost. */
let lostUntil = 0;

export function isLinkLost(): boolean {
  return lostUntil === Infinity;
}

export function setLinkLost(isLost: boolean): void {
  if (isLost !== isLinkLost()) lostUntil = isLost ? Infinity : performance.now();
}

/** The milliseconds since `time`, or since the link was restored if that was later. */
export function linkedSince(time: number): number {
  return Math.max(0, performance.now() - Math.max(time, lostUntil));
}
