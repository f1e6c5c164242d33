/** A step of the wall clock, as `DurableEngine.shiftTime` describes it. */
export class ClockStep {
  constructor(
    private readonly startedAt: number,
    readonly byMs: number,
  ) {}

  /** Where a stamp stands on the new clock. Stamps keep their order. */
  readonly move = (stamp: number): number =>
    stamp >= this.startedAt ? stamp + this.byMs : Math.min(stamp, this.startedAt + this.byMs - 1);
}
