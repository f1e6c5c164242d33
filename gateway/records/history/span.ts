import type { Linear } from '../../../drivers/kit/mapping/linear.js';
import { conversion } from '../../../drivers/kit/mapping/units.js';
import { isBeyond, type Setup } from '../../assets/setup.js';

/** ΔH/R, for the usual activation energy of 83.144 kJ/mol. */
const ACTIVATION_KELVIN = 10_000;
const TO_KELVIN = { C: conversion('C', 'K') as Linear, F: conversion('F', 'K') as Linear };

/** What is known of one series from one instant to another, in epoch ms, within one interval. */
export interface Span {
  from: number;
  to: number;
  /** The part of it for which the value is not known. It is 0 unless readings keep coming and going. */
  missingMs: number;
  /** Weighted by time, as is `mkt`. A lone reading has no length, and is its own mean. */
  mean: number;
  min: number;
  minAt: number;
  max: number;
  maxAt: number;
  /** Mean kinetic temperature. Those of several spans combine exactly, through `rateOf`. */
  mkt: number | undefined;
  /** For how long it was beyond its limits, if it was. Format 1 lacks it. */
  outMs?: number;
}

export function isTemperature(unit: string | undefined): unit is 'C' | 'F' {
  return unit === 'C' || unit === 'F';
}

/** The Arrhenius factor, whose mean over time gives the mean kinetic temperature. NaN for what is no temperature. */
export function rateOf(value: number | undefined, unit: string | undefined): number {
  if (value === undefined || !isTemperature(unit)) return Number.NaN;
  const { a, b, d } = TO_KELVIN[unit];
  const kelvin = (a * value + b) / d;
  return kelvin > 0 ? Math.exp(-ACTIVATION_KELVIN / kelvin) : Number.NaN;
}

export function temperatureOf(rate: number, unit: string | undefined): number | undefined {
  const { a, b, d } = TO_KELVIN[unit === 'F' ? 'F' : 'C'];
  return rate > 0 ? ((ACTIVATION_KELVIN / -Math.log(rate)) * d - b) / a : undefined;
}

/** Sums values over time. The first of equal extremes keeps its place. */
export class Tally {
  coveredMs = 0;
  min = Number.POSITIVE_INFINITY;
  minAt = 0;
  max = Number.NEGATIVE_INFINITY;
  maxAt = 0;
  #sum = 0;
  #rateSum = 0;
  #loneCount = 0;
  #loneSum = 0;

  get isEmpty(): boolean {
    return this.min > this.max;
  }

  /** Where no reading has lasted, as when all are further apart than `gapAfter`, each counts the same. */
  get mean(): number {
    return this.coveredMs > 0 ? this.#sum / this.coveredMs : this.#loneSum / this.#loneCount;
  }

  mktIn(unit: string | undefined): number | undefined {
    return temperatureOf(this.#rateSum / this.coveredMs, unit);
  }

  see(value: number, atMs: number): void {
    if (value < this.min) [this.min, this.minAt] = [value, atMs];
    if (value > this.max) [this.max, this.maxAt] = [value, atMs];
  }

  weigh(mean: number, rate: number, forMs: number): void {
    if (forMs <= 0) {
      this.#loneCount++;
      this.#loneSum += mean;
      return;
    }
    this.coveredMs += forMs;
    this.#sum += mean * forMs;
    this.#rateSum += rate * forMs;
  }
}

/** A span that readings are added to. What follows from its sums is worked out when it is read, which is seldom. */
export class GrowingSpan extends Tally implements Span {
  to: number;
  outMs: number | undefined = undefined;
  readonly #setup: Setup;

  constructor(
    readonly from: number,
    setup: Setup,
  ) {
    super();
    this.to = from;
    this.#setup = setup;
  }

  get missingMs(): number {
    return this.to - this.from - this.coveredMs;
  }

  get mkt(): number | undefined {
    return this.mktIn(this.#setup.unit);
  }

  /** Returns whether the value is a new extreme. */
  add(value: number, fromMs: number, toMs: number): boolean {
    const isExtreme = value < this.min || value > this.max;
    this.see(value, fromMs);
    this.weigh(value, toMs > fromMs ? rateOf(value, this.#setup.unit) : 0, toMs - fromMs);
    this.to = toMs;
    if (isBeyond(value, this.#setup)) this.outMs = (this.outMs ?? 0) + toMs - fromMs;
    return isExtreme;
  }
}
