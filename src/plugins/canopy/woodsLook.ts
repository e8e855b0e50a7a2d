// What all the forests of a terrain look like together, from afar.
import type { CoverLayer } from "./coverJob.js";
import type { Forest } from "./forest.js";

export interface WoodsLook {
    /** Only the forests whose colour is known. */
    layers: CoverLayer[];
    /** The colours of the darkest and the lightest forest. Those of the others lie between them. */
    darker: readonly number[];
    lighter: readonly number[];
    /** The distances at which trees start to go, and at which few are left. */
    thinFrom: number;
    thinTo: number;
    /** A crown's area seen from the side, over its area seen from above. */
    slenderness: number;
    /** The radius of the widest kind of crown, at its mean scale. */
    widestRadius: number;
}

/** A crown fills about this share of the rectangle round its outline. */
const OUTLINE_SHARE = 0.55;
const NO_COLOR = [0, 0, 0];

const brightnessOf = ([red, green, blue]: readonly number[]): number => 0.3 * red + 0.55 * green + 0.15 * blue;
const meanScaleOf = ({ rule: { scale } }: Forest): number => (scale[0] + scale[1]) / 2;
const crownAreaOf = (forest: Forest): number => Math.PI * (forest.crown.radius * meanScaleOf(forest)) ** 2;

/** There must be at least one forest. */
export function lookOf(forests: readonly Forest[]): WoodsLook {
    const colors = forests.flatMap(({ color }) => (color ? [color] : [])).sort((a, b) => brightnessOf(a) - brightnessOf(b));
    const darker = colors[0] ?? NO_COLOR;
    const lighter = colors.at(-1) ?? NO_COLOR;
    const contrast = Math.max(brightnessOf(lighter) - brightnessOf(darker), 1e-6);
    const layers = forests.map((forest) => ({
        rule: forest.rule,
        crownArea: crownAreaOf(forest),
        lightness: (brightnessOf(forest.color ?? NO_COLOR) - brightnessOf(darker)) / contrast,
    }));

    const weights = layers.map(({ rule, crownArea }) => rule.density * crownArea);
    const total = weights.reduce((sum, weight) => sum + weight);
    const meanOf = (measure: (forest: Forest) => number): number =>
        forests.reduce((sum, forest, index) => sum + (measure(forest) * weights[index]) / total, 0);
    return {
        layers: layers.filter((_, index) => forests[index].color),
        darker,
        lighter,
        thinFrom: meanOf(({ thinFrom }) => 0.7 * thinFrom),
        thinTo: meanOf(({ thinFrom, range }) => Math.min(1.6 * thinFrom, 0.9 * range)),
        slenderness: meanOf(({ crown }) => (2 * OUTLINE_SHARE * crown.height) / (Math.PI * crown.radius)),
        widestRadius: Math.max(...forests.map((forest) => forest.crown.radius * meanScaleOf(forest))),
    };
}
