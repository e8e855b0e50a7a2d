// Turns cards into triangles, and merges them into fewer for the far level.
import { saturate } from "../../../core/generation/arithmetic.js";
import { lerp } from "../arithmetic.js";
import { ATLAS_HEIGHT, ATLAS_WIDTH, type Cell } from "../atlasLayout.js";
import type { CrownLight } from "./crownLight.js";
import type { MeshBuilder } from "./meshBuilder.js";
import { centerOf, cornersOf, type Card } from "./skeleton.js";
import { across, add, average, dot, lengthOf, mix, normalize, scale, subtract, UP } from "./vector.js";

/** For the base, a side, the tip and the other side: the corner of the texture's cell, and how freely it flutters. */
const CORNERS = [
    { u: 0, v: 0, flutter: 0 },
    { u: 1, v: 0, flutter: 0.7 },
    { u: 1, v: 1, flutter: 1 },
    { u: 0, v: 1, flutter: 0.7 },
];

/** The share of its colour that foliage keeps in the very middle of a crown. */
const DEEPEST_SHADE = 0.5;

/** `reach` is how far towards each corner its light is read. A large card's corners are empty, and brighter than its leaves. */
export function meshCard(builder: MeshBuilder, card: Card, cell: Cell, light: CrownLight, reach: number): void {
    const center = centerOf(card);
    const [base, left, tip, right] = cornersOf(card).map((position, index) => {
        const { u, v, flutter } = CORNERS[index];
        const { openness, outwards } = light.at(mix(center, position, reach));
        // Leaves are lit as the crown's surface would be, and they turn their faces to the sky.
        const normal = normalize(add(scale(outwards, 1 / (lengthOf(outwards) + 0.04)), UP, 0.55));
        return builder.addVertex({
            position,
            normal,
            uv: [(cell.left + u * cell.size) / ATLAS_WIDTH, (cell.top + v * cell.size) / ATLAS_HEIGHT],
            color: scale(card.tint, lerp(DEEPEST_SHADE, 1, saturate(1.25 * openness))),
            flutter: card.isBare ? 0 : flutter,
        });
    });
    builder.addQuad(base, left, tip, right);
}

/** Returns `count` large cards, each in place of a group of neighbours. */
export function mergeCards(cards: Card[], count: number): Card[] {
    if (count === 1) return [mergeGroup(cards)];
    // Cards are grouped by their tips, so those of a group also point much the same way.
    const tips = new Map(cards.map((card) => [card, add(card.base, card.axis, card.length)]));
    const spans = [0, 1, 2].map((axis) => {
        const places = [...tips.values()].map((tip) => tip[axis]);
        return Math.max(...places) - Math.min(...places);
    });
    const longest = spans.indexOf(Math.max(...spans));
    const sorted = [...cards].sort((a, b) => tips.get(a)![longest] - tips.get(b)![longest]);
    const firstCount = count >> 1;
    const split = Math.round((cards.length * firstCount) / count);
    return [...mergeCards(sorted.slice(0, split), firstCount), ...mergeCards(sorted.slice(split), count - firstCount)];
}

function mergeGroup(cards: Card[]): Card {
    const center = average(cards.map(centerOf));
    const axis = normalize(average(cards.map((card) => card.axis)));
    const side = across(cards[0].side, axis);
    const area = cards.reduce((sum, card) => sum + card.length * card.width, 0);
    const places = cards.flatMap(cornersOf).map((corner) => dot(subtract(corner, center), axis));
    const length = 1.1 * (Math.max(...places) - Math.min(...places));
    const width = Math.min(area / length, 1.1 * length);
    const tint = average(cards.map((card) => card.tint));
    return { base: add(center, axis, -length / 2), axis, side, length, width, tint };
}
