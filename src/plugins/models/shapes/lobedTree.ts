// Trees whose crown is a heap of lobes, each at the end of a limb: every species but the spruce.
import { GOLDEN_TURN, lerp, type Between } from "../arithmetic.js";
import { Branching, type Habit } from "./branching.js";
import { mergeCards } from "./mergeCards.js";
import { createCard, growSnags, headingAt, pointAlong, randomTint, traceTrunk, type Card, type Skeleton } from "./skeleton.js";
import { add, direction, multiply, normalize, randomDirection, scale, subtract, UP, type Vector } from "./vector.js";

/** Lengths are in metres. */
export interface LobedForm extends Habit {
    trunk: { height: number; radius: number; flare: number; lean: number; crookedness: number };
    /** The heights of the lowest and the highest lobe. */
    crown: [bottom: number, top: number];
    /** How far the lobes are from the trunk, at even steps from the lowest to the highest. */
    outline: number[];
    lobes: number;
    /** Half a lobe's width and height. */
    lobeSize: [number, number];
    twigsPerLobe: number;
    cardsPerTwig: number;
    cardLength: number;
    /** A card's width, as a share of its length. */
    cardWidth: number;
    /** How strongly sprays turn upwards. If negative, they hang. */
    lift: number;
    /** The number of dead branches under the crown. */
    snags: number;
    /** The number of cards in the far level, and the scale at which they cover as much as the near ones. */
    far: { cards: number; scale: number };
}

export function growLobedTree(form: LobedForm, between: Between): Skeleton {
    const { trunk } = form;
    const size = between(0.92, 1.08);
    const top = add(scale(direction(between(0, 1)), trunk.lean * between(0.4, 1)), UP, size * trunk.height);
    const trunkPoints = trunk.height > 2 ? traceTrunk(top, form.step, trunk.crookedness, between) : stumpOf(top);
    const wood = new Branching(form, between);
    wood.addTrunk(trunkPoints, trunk.flare);

    const lobes = placeLobes(form, size, top, between);
    // The limbs to a few lobes come first, so that the others fork from those.
    const limbs = [0, 1, 2].flatMap((round) => lobes.filter((_, index) => index % 3 === round).reverse());
    for (const lobe of limbs) wood.reach(lobe);
    const middle: Vector = [top[0], size * lerp(...form.crown, 0.3), top[2]];
    const cards = lobes.flatMap((lobe) => growLobe(form, lobe, normalize(subtract(lobe, middle)), wood, between));

    const snags = growSnags(trunkPoints, [0.4 * form.crown[0], form.crown[0]], form.snags, between);
    const farCards = mergeCards(cards, form.far.cards, form.far.scale);
    return { branches: [...wood.finish(size * trunk.radius), ...snags], cards, farCards };
}

/** The stems of a bush all spring from a stump under the ground. */
function stumpOf(top: Vector): Vector[] {
    return [[0, -0.6, 0], [0, -0.25, 0], top];
}

/** The middles of the lobes, from the lowest up, in a spiral round the trunk. */
function placeLobes(form: LobedForm, size: number, top: Vector, between: Between): Vector[] {
    const outline = form.outline.map((reach, index): Vector => [
        reach,
        lerp(...form.crown, index / (form.outline.length - 1)),
        0,
    ]);
    const firstBearing = between(0, 1);
    return Array.from({ length: form.lobes }, (_, index) => {
        const [reach, height] = pointAlong(outline, index / (form.lobes - 1));
        const outwards = direction(firstBearing + index * GOLDEN_TURN + between(-0.05, 0.05));
        const axis: Vector = [top[0], size * height + form.lobeSize[1] * between(-0.4, 0.4), top[2]];
        return add(axis, outwards, size * reach * between(0.65, 1.2));
    });
}

/** Grows the twigs of one lobe, and returns their cards. Twigs seek the light, so most are on its upper and outer side. */
function growLobe(form: LobedForm, lobe: Vector, outwards: Vector, wood: Branching, between: Between): Card[] {
    const lobeTint = randomTint(0.06, between);
    const [width, height] = form.lobeSize;
    const radii = scale([width, height, width], between(0.8, 1.2));
    const firstBearing = between(0, 1);
    const cards: Card[] = [];
    for (let twig = 0; twig < form.twigsPerLobe; twig++) {
        const spread = direction(firstBearing + twig * GOLDEN_TURN, lerp(0.9, -0.6, twig / (form.twigsPerLobe - 1)));
        const away = normalize(add(spread, outwards, 0.35));
        const points = wood.reach(add(lobe, multiply(away, radii), between(0.75, 1.1)));
        const heading = headingAt(points, points.length - 1);
        for (let index = 0; index < form.cardsPerTwig; index++) {
            const base = pointAlong(points, 1 - (0.5 * index) / form.cardsPerTwig);
            const fan = add(heading, randomDirection(between), index === 0 ? 0.3 : 1.3);
            const facing = add(add(UP, away, 0.7), randomDirection(between), 0.9);
            const length = form.cardLength * between(0.8, 1.15);
            const tint = multiply(lobeTint, randomTint(0.05, between));
            const card = createCard(base, add(normalize(fan), UP, form.lift), facing, length, tint);
            cards.push({ ...card, width: length * form.cardWidth });
        }
    }
    return cards;
}
