// A spruce: one straight trunk, with boughs that sag and turn up again at their tips. Sprays fan out from each bough, and more hang
// from it.
import { GOLDEN_TURN, lerp, type Between } from "../arithmetic.js";
import { createCard, pointAlong, randomTint, traceTrunk } from "./skeleton.js";
import type { Branch, Card, Skeleton } from "./skeleton.js";
import { add, cross, direction, distance, mix, multiply, normalize, randomDirection, subtract, UP } from "./vector.js";
import type { Vector } from "./vector.js";

const BOUGHS = 135;
const DEAD_BRANCHES = 12;
/** Metres along a bough from one pair of sprays to the next. */
const SPRAY_SPACING = 0.52;

export function growSpruce(between: Between): Skeleton {
    const height = between(18, 22);
    const crownBase = between(2.4, 3.6);
    const longestBough = height * between(0.15, 0.175);
    const trunk = traceTrunk([between(-0.2, 0.2), height, between(-0.2, 0.2)], 2, 0.04, between);
    const radiusAt = (y: number): number => 0.015 + 0.0135 * (height - y);
    const branches: Branch[] = [{ joints: trunk.map((position) => ({ position, radius: radiusAt(position[1]) })), flare: 0.7 }];
    const cards: Card[] = [];

    const firstBearing = between(0, 1);
    for (let index = 0; index < BOUGHS; index++) {
        const share = index / (BOUGHS - 1);
        // Short boughs cover less, so they are closer together.
        const level = share * (1.25 - 0.25 * share);
        const base = pointAtHeight(trunk, lerp(crownBase, height - 0.7, level));
        const outwards = direction(firstBearing + index * GOLDEN_TURN + between(-0.06, 0.06));
        const taper = Math.min(0.75 + 3 * level, 1) * (1 - level) * (1 + 0.35 * level);
        const length = 0.15 + longestBough * taper * between(0.68, 1.1);
        const points = traceBough(base, outwards, length, lerp(-0.5, 0.4, level * level) + between(-0.1, 0.1));
        const radius = 0.008 + 0.011 * length;
        if (length > 1.3) branches.push({ joints: points.map((position, at) => ({ position, radius: radius * (1 - at / 4) })) });
        cards.push(...clotheBough(points, between));
    }

    for (let index = 0; index < 3; index++) {
        const leader = createCard(pointAtHeight(trunk, height - 0.9), UP, direction(index / 3), 1.4, [1, 1, 1]);
        cards.push({ ...leader, width: 0.6 });
    }
    for (let index = 0; index < DEAD_BRANCHES; index++) {
        const base = pointAtHeight(trunk, lerp(1.4, crownBase + 0.5, index / DEAD_BRANCHES));
        const heading = direction(index * GOLDEN_TURN, between(-0.4, 0));
        const facing = add(UP, randomDirection(between), 0.9);
        cards.push({ ...createCard(base, heading, facing, between(1, 1.9), [1, 1, 1]), isBare: true });
    }
    return { branches, cards };
}

function pointAtHeight(trunk: Vector[], height: number): Vector {
    const above = trunk.findIndex((point) => point[1] > height);
    const low = trunk[above - 1];
    const high = trunk[above];
    return mix(low, high, (height - low[1]) / (high[1] - low[1]));
}

/** `slope` is the rise over the run at the trunk. */
function traceBough(base: Vector, outwards: Vector, length: number, slope: number): Vector[] {
    return [0, 1 / 3, 2 / 3, 1].map((share) => {
        const rise = slope * share + 0.2 * share * share * share;
        return add(add(base, outwards, length * share), UP, length * rise);
    });
}

function clotheBough(points: Vector[], between: Between): Card[] {
    const length = distance(points[0], points[3]);
    const heading = normalize(subtract(points[3], points[1]));
    const sideways = normalize(cross(heading, UP));
    const boughTint = randomTint(0.07, between);
    const size = Math.min(0.75 + 0.25 * length, 1.35);
    const cards: Card[] = [];
    const addCard = (share: number, axis: Vector, facing: Vector, scale: number, width: number): void => {
        const tint = multiply(boughTint, randomTint(0.04, between));
        const loose = add(axis, randomDirection(between), 0.2);
        const rolled = add(facing, randomDirection(between), 0.45);
        const card = createCard(pointAlong(points, share), loose, rolled, size * scale * between(0.85, 1.15), tint);
        cards.push({ ...card, width: card.length * width });
    };

    const tip = Math.max(1 - (0.45 * size) / length, 0);
    addCard(tip, normalize(subtract(points[3], points[2])), UP, 1, 0.8);
    addCard(tip, add(heading, UP, -0.3), sideways, 0.9, 0.6);
    for (let share = tip - 0.25 / length; share > 0.15; share -= SPRAY_SPACING / length) {
        for (const side of [-1, 1]) {
            const axis = add(add(heading, sideways, 0.75 * side), UP, -0.3);
            addCard(share, axis, add(UP, sideways, 0.6 * side), 1, 0.85);
        }
        addCard(share, add(heading, UP, -1.3), add(sideways, heading, between(-1, 1)), 0.85, 0.8);
    }
    return cards;
}
