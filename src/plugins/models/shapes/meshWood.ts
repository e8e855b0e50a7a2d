// Turns a branch into a tapering tube.
import { saturate } from "../../../core/generation/arithmetic.js";
import { cosine, lerp, sine } from "../arithmetic.js";
import { ATLAS_WIDTH, BARK_STRIP } from "../atlasLayout.js";
import type { CrownLight } from "./crownLight.js";
import type { MeshBuilder } from "./meshBuilder.js";
import { headingAt, type Branch, type Joint } from "./skeleton.js";
import { across, add, cross, distance, normalize, scale, type Vector } from "./vector.js";

/** The metres of girth and of length that the bark's texture covers before it repeats. */
const BARK_WIDTH = 0.9;
const BARK_LENGTH = 2;
/** The height, in metres, at which the flare of the roots ends. */
const FLARE_HEIGHT = 1.3;

export interface WoodLook {
    light: CrownLight;
    /** Multiplies the bark's colour. */
    tintAt(joint: Joint): Vector;
}

/** A trunk's `sides` must be even. */
export function meshBranch(builder: MeshBuilder, { joints, flare = 0 }: Branch, sides: number, look: WoodLook): void {
    const points = joints.map(({ position }) => position);
    const girth = 6.28 * joints[0].radius;
    // The texture cannot wrap within an atlas, so a thick trunk is made of two halves that each show all of it.
    const strips = flare > 0 && girth > 1.4 * BARK_WIDTH && sides > 6 ? 2 : 1;
    const stripSides = sides / strips;
    // Thin or far wood shows only the middle of the bark, which even the coarsest mips keep apart from the leaves.
    const barkShare = sides > 4 ? Math.min((2 * girth) / BARK_WIDTH, 1) : Math.min(girth / BARK_WIDTH, 0.5);
    let sideways: Vector = [0.8, 0.1, 0.6];
    let way = points[0][0] + points[0][1];
    const rings = joints.map((joint, index) => {
        const heading = headingAt(points, index);
        sideways = across(sideways, heading);
        const forwards = cross(heading, sideways);
        if (index > 0) way += distance(points[index - 1], joint.position);
        const isTip = index === joints.length - 1;
        const rootShare = Math.min(Math.max(1 - joint.position[1] / FLARE_HEIGHT, 0), 1.15);
        const swell = flare * rootShare * rootShare * rootShare * (joint.position[1] < -0.5 ? 1.2 : 1);
        const shade = lerp(0.62, 1, saturate(1.3 * look.light.at(joint.position).openness));
        const color = scale(look.tintAt(joint), shade);
        return Array.from({ length: strips * (stripSides + 1) }, (_, column) => {
            const step = column % (stripSides + 1);
            const turn = (Math.floor(column / (stripSides + 1)) * stripSides + step) / sides;
            const outwards = add(scale(sideways, cosine(turn)), forwards, sine(turn));
            const root = rootAt(turn);
            const flank = 3 * (rootAt(turn - 0.01) - rootAt(turn + 0.01));
            const radius = isTip ? 0.004 : joint.radius * (1 + swell * root);
            const u = BARK_STRIP.left + BARK_STRIP.period * (0.5 + barkShare * (step / stripSides - 0.5));
            return builder.addVertex({
                position: add(joint.position, outwards, radius),
                normal: normalize(
                    add(add(outwards, heading, Math.min(swell, 1) * root), cross(heading, outwards), Math.min(swell, 1) * flank),
                ),
                uv: [u / ATLAS_WIDTH, way / BARK_LENGTH],
                color: scale(color, 1 - 0.4 * Math.min(swell, 1) * saturate(1.2 - root)),
            });
        });
    });
    for (let index = 1; index < rings.length; index++) {
        const low = rings[index - 1];
        const high = rings[index];
        for (let column = 0; column < low.length; column++) {
            if (column % (stripSides + 1) === stripSides) continue;
            builder.addTriangle(low[column], low[column + 1], high[column]);
            if (index < rings.length - 1) builder.addTriangle(low[column + 1], high[column + 1], high[column]);
        }
    }
}

/** How far the roots stand out at a bearing round the trunk, from about 0.1 between two of them to 1.4. */
function rootAt(turn: number): number {
    return 0.75 + 0.5 * cosine(5 * turn) + 0.2 * sine(2 * turn + 0.1);
}
