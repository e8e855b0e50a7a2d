// A spruce: one straight trunk, with whorls of boughs that sag and turn up again at their tips. Sprays fan out from each bough,
// and more hang from it.
import { GOLDEN_TURN, lerp, type Between } from "../arithmetic.js";
import { createCard, growSnags, pointAlong, pointAtHeight, randomTint, traceTrunk } from "./skeleton.js";
import type { Branch, Card, Skeleton } from "./skeleton.js";
import { add, cross, direction, distance, multiply, normalize, randomDirection, scale, subtract, UP } from "./vector.js";
import type { Vector } from "./vector.js";

const WHORLS = 25;
const BOUGHS_PER_WHORL = 6;
/** Metres along a bough from one pair of sprays to the next. */
const SPRAY_SPACING = 0.46;
/** Sprays near the trunk keep this share of their colour. */
const INNER_SHADE = 0.74;

export function growSpruce(between: Between): Skeleton {
    const height = between(19, 22);
    const crownBase = between(3.8, 4.6);
    const longestBough = height * between(0.175, 0.205);
    const trunk = traceTrunk([between(-0.2, 0.2), height, between(-0.2, 0.2)], 2, 0.04, between);
    const joints = trunk.map((position) => ({ position, radius: 0.015 + 0.0135 * (height - position[1]) }));
    const branches: Branch[] = [{ joints, flare: 0.7 }, ...growSnags(trunk, [1.6, crownBase], 12, between)];
    const cards: Card[] = [];
    const farCards: Card[] = [];

    for (let whorl = 0; whorl < WHORLS; whorl++) {
        const share = whorl / (WHORLS - 1);
        // From 0 to 1 at the top. Short boughs cover less, so their whorls are closer together.
        const level = share * (1.25 - 0.25 * share);
        const taper = Math.min(0.8 + 2.5 * level, 1) * (1 - level) * (1 + 0.3 * level) * between(0.92, 1.08);
        for (let index = 0; index < BOUGHS_PER_WHORL; index++) {
            const base = pointAtHeight(trunk, lerp(crownBase, height - 0.8, level) + between(-0.26, 0.26));
            const outwards = direction(whorl * GOLDEN_TURN + (index + between(-0.3, 0.3)) / BOUGHS_PER_WHORL);
            const length = 0.2 + longestBough * taper * between(0.66, 1.08);
            const points = traceBough(base, outwards, length, lerp(-0.5, 0.3, level * level) + between(-0.1, 0.1));
            const radius = 0.008 + 0.01 * length;
            const boughJoints = points.map((position, at) => ({ position, radius: radius * (1 - at / 4) }));
            if (length > 1.8) branches.push({ joints: boughJoints });
            const tint = randomTint(0.07, between);
            cards.push(...clotheBough(points, tint, between));
            farCards.push(...outlineBough(points, tint, between));
            if (index % 3 === 0) farCards.push(hideTrunk(points, tint));
        }
    }

    for (let index = 0; index < 3; index++) {
        const card = createCard(pointAtHeight(trunk, height - 1), UP, direction(index / 3), 1.5, [1, 1, 1]);
        const leader = { ...card, width: 0.4 };
        cards.push(leader);
        farCards.push(leader);
    }
    return { branches, cards, farCards };
}

/** `slope` is the rise over the run at the trunk. */
function traceBough(base: Vector, outwards: Vector, length: number, slope: number): Vector[] {
    return [0, 1 / 3, 2 / 3, 1].map((share) => {
        const rise = slope * share + 0.2 * share * share * share;
        return add(add(base, outwards, length * share), UP, length * rise);
    });
}

/** The length of the sprays on a bough of this length. */
function spraySize(length: number): number {
    return Math.min(0.55 + 0.46 * length, 1.45);
}

function clotheBough(points: Vector[], boughTint: Vector, between: Between): Card[] {
    const length = distance(points[0], points[3]);
    const heading = normalize(subtract(points[3], points[1]));
    const sideways = normalize(cross(heading, UP));
    const size = spraySize(length);
    const tip = Math.max(1 - (0.55 * size) / length, 0.01);
    const cards: Card[] = [];
    const addCard = (share: number, axis: Vector, facing: Vector, sizeShare: number, widthShare: number): void => {
        const tint = scale(multiply(boughTint, randomTint(0.04, between)), lerp(INNER_SHADE, 1.08, share / tip));
        const loose = add(axis, randomDirection(between), 0.2);
        const rolled = add(facing, randomDirection(between), 0.45);
        const card = createCard(pointAlong(points, share), loose, rolled, size * sizeShare * between(0.85, 1.15), tint);
        cards.push({ ...card, width: card.length * widthShare });
    };

    // A spray that hangs at the trunk hides it, as the inner shoots of a real tree do.
    addCard(0, add(heading, UP, -1), heading, 1.1, 1);
    addCard(tip, normalize(subtract(points[3], points[2])), UP, 1, 0.8);
    addCard(tip, add(heading, UP, -0.25), sideways, 0.9, 0.6);
    for (let share = tip - 0.3 / length; share > 0.12; share -= SPRAY_SPACING / length) {
        for (const side of [-1, 1]) {
            const axis = add(add(heading, sideways, 0.7 * side), UP, -0.3);
            addCard(share, axis, add(UP, sideways, 0.6 * side), 1, 0.85);
        }
        addCard(share, add(heading, UP, -1.3), add(sideways, heading, between(-1, 1)), 0.85, 0.85);
    }
    return cards;
}

/** The far level's cards for a bough: two that cross along its length. */
function outlineBough(points: Vector[], tint: Vector, between: Between): Card[] {
    const reach = distance(points[0], points[3]);
    const size = spraySize(reach);
    const heading = normalize(subtract(points[3], points[0]));
    const sideways = normalize(cross(heading, UP));
    const base = add(points[0], UP, -0.3 * size);
    const roll = between(0.2, 0.5);
    return [add(UP, sideways, roll), add(sideways, UP, -roll)].map((facing, index) => {
        const card = createCard(base, add(heading, UP, 0.04), facing, reach + 0.6 * size, scale(tint, 0.93));
        return { ...card, width: size * (index === 0 ? 1.8 : 1.42) };
    });
}

/** A far card that hangs before the trunk. */
function hideTrunk(points: Vector[], tint: Vector): Card {
    const size = spraySize(distance(points[0], points[3]));
    const heading = normalize(subtract(points[3], points[0]));
    return createCard(add(points[0], heading, 0.1 * size), add(heading, UP, -1.4), heading, 1.7 * size, scale(tint, 0.85));
}
