// A tree before it is meshed: its branches as curves, and its foliage as cards.
import { GOLDEN_TURN, lerp, type Between } from "../arithmetic.js";
import { across, add, cross, direction, mix, normalize, randomDirection, subtract, UP, type Vector } from "./vector.js";

/** Metres that a trunk reaches below the origin, so that it meets the ground on the low side of a slope. */
export const ROOT_DEPTH = 1.2;

export interface Joint {
    position: Vector;
    radius: number;
}

export interface Branch {
    /** From the base to the tip. */
    joints: Joint[];
    /** How much wider the roots make a trunk at the ground, as a share of its radius. Other branches have none. */
    flare?: number;
}

/** A diamond that shows a spray of twigs. */
export interface Card {
    base: Vector;
    /** Unit vectors: from the base to the tip, and from the middle to one side. */
    axis: Vector;
    side: Vector;
    length: number;
    width: number;
    /** Multiplies the leaves' colour. */
    tint: Vector;
}

export interface Skeleton {
    branches: Branch[];
    cards: Card[];
    /** Fewer and larger cards, with the same outline. */
    farCards: Card[];
}

/** A card that points along `heading`, with its face as near to `facing` as that allows. */
export function createCard(base: Vector, heading: Vector, facing: Vector, length: number, tint: Vector): Card {
    const axis = normalize(heading);
    return { base, axis, side: cross(axis, across(facing, axis)), length, width: length, tint };
}

export function centerOf({ base, axis, length }: Card): Vector {
    return add(base, axis, length / 2);
}

/** The base, one side, the tip and the other side. The sides hang a little, so that a card is never seen wholly edge-on. */
export function cornersOf(card: Card): Vector[] {
    const { base, axis, side, length, width } = card;
    const face = cross(side, axis);
    const middle = add(centerOf(card), face, (face[1] > 0 ? -0.13 : 0.13) * width);
    return [base, add(middle, side, width / 2), add(base, axis, length), add(middle, side, -width / 2)];
}

/** A tint that is a little lighter or darker, and warmer or cooler, than white. */
export function randomTint(spread: number, between: Between): Vector {
    const light = 1 + between(-spread, spread);
    const warmth = between(-spread, spread);
    return [light * (1 + 0.7 * warmth), light * (1 + 0.25 * warmth), light * (1 - 0.3 * warmth)];
}

/** The point at `share` of the way along a line of points. */
export function pointAlong(points: readonly Vector[], share: number): Vector {
    const place = share * (points.length - 1);
    const index = Math.min(Math.floor(place), points.length - 2);
    return mix(points[index], points[index + 1], place - index);
}

export function pointAtHeight(trunk: readonly Vector[], height: number): Vector {
    const above = trunk.findIndex((point) => point[1] > height);
    const low = trunk[above - 1];
    const high = trunk[above];
    return mix(low, high, (height - low[1]) / (high[1] - low[1]));
}

/** Dead branches on a trunk, between two heights. The lowest have broken off shortest. */
export function growSnags(trunk: readonly Vector[], heights: [number, number], count: number, between: Between): Branch[] {
    return Array.from({ length: count }, (_, index) => {
        const share = (index + between(0, 1)) / count;
        const base = pointAtHeight(trunk, lerp(...heights, share));
        const heading = direction(index * GOLDEN_TURN, between(-0.3, 0.15));
        const length = 0.45 + 1.5 * share * between(0.2, 1);
        const bend = add(add(base, heading, 0.55 * length), randomDirection(between), 0.07 * length);
        const points = [base, bend, add(add(base, heading, length), UP, -0.15 * length)];
        return { joints: points.map((position, at) => ({ position, radius: (0.014 + 0.012 * length) * (1 - at / 3) })) };
    });
}

/** The direction of a line of points at one of them. */
export function headingAt(points: readonly Vector[], index: number): Vector {
    return normalize(subtract(points[Math.min(index + 1, points.length - 1)], points[Math.max(index - 1, 0)]));
}

/**
 * The middle line of a trunk, from under the ground to `top`. Its points are closest at the foot, where the roots flare.
 * `crookedness` is the metres that it may stray from one point to the next.
 */
export function traceTrunk(top: Vector, step: number, crookedness: number, between: Between): Vector[] {
    const heights = [-ROOT_DEPTH, -0.15, 0.08, 0.32, 0.7, 1.3];
    const steps = Math.round((top[1] - 1.3) / step);
    for (let index = 1; index <= steps; index++) heights.push(lerp(1.3, top[1], index / steps));
    let stray: Vector = [0, 0, 0];
    return heights.map((height) => {
        if (height > 1) stray = add(mix(stray, [0, 0, 0], 0.15), randomDirection(between), crookedness * Math.min(height / 3, 1));
        const share = Math.max(height / top[1], 0);
        return [top[0] * share + stray[0], height, top[2] * share + stray[2]];
    });
}
