// Merges a crown's cards into fewer, for the far level.
import { centerOf, cornersOf, type Card } from "./skeleton.js";
import { across, add, average, dot, normalize, subtract } from "./vector.js";

/** Returns `count` large cards, each in place of a group of neighbours, and `scale` times as long as that group. */
export function mergeCards(cards: Card[], count: number, scale: number): Card[] {
    if (count === 1) return [mergeGroup(cards, scale)];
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
    const firstHalf = mergeCards(sorted.slice(0, split), firstCount, scale);
    return [...firstHalf, ...mergeCards(sorted.slice(split), count - firstCount, scale)];
}

function mergeGroup(cards: Card[], scale: number): Card {
    const center = average(cards.map(centerOf));
    const axis = normalize(average(cards.map((card) => card.axis)));
    const side = across(cards[0].side, axis);
    const area = cards.reduce((sum, card) => sum + card.length * card.width, 0);
    const places = cards.flatMap(cornersOf).map((corner) => dot(subtract(corner, center), axis));
    const length = scale * (Math.max(...places) - Math.min(...places));
    const width = Math.min((scale * scale * area) / length, 1.1 * length);
    const tint = average(cards.map((card) => card.tint));
    return { base: add(center, axis, -length / 2), axis, side, length, width, tint };
}
