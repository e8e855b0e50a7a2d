import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { hsl } from "./pen.js";
import { heading, type Vertex } from "./shape.js";
import { card, limb, type Lighting, type Species } from "./tree.js";
import { CELLS } from "./treeAtlas.js";

const HEIGHT = 16;
const LOWEST_BOUGH = 2.9;
const GOLDEN_ANGLE = 2.39996;

/** Metres from the trunk to the tips of the boughs. */
const spreadAt = (y: number): number => 0.3 + 5.2 * Math.max(1 - y / HEIGHT, 0) ** 1.05;

/** A spruce: boughs in a spiral, which sag and turn up at their tips. */
export const CONIFER: Species = {
    name: "conifer",
    fringe: [60, 84, 54],

    paintSpray(pen, between) {
        const needles = (from: number[], to: number[], count: number): void => {
            const along = Math.atan2(to[1] - from[1], to[0] - from[0]);
            for (let needle = 0; needle < count; needle++) {
                const share = needle / count;
                const [x, y] = [0, 1].map((axis) => from[axis] + share * (to[axis] - from[axis]));
                const angle = along + between(-1.1, 1.1);
                const color = hsl(between(108, 128) - 26 * share, between(19, 29), between(19, 33) + 13 * share);
                pen.line(color, 0.007, [x, y], [x + 0.032 * Math.cos(angle), y + 0.032 * Math.sin(angle)]);
            }
        };
        pen.line([61, 52, 40], 0.016, [0.5, 0.02], [0.5, 0.85]);
        for (let twig = 0; twig < 22; twig++) {
            const y = 0.06 + twig * 0.036;
            const length = 0.44 * Math.min(0.45 + 2.4 * y, 1, 1.65 * (0.93 - y)) * between(0.7, 1);
            needles([0.5, y], [0.5 + (twig % 2 ? length : -length), y + length * between(0.45, 0.8)], 340 * length);
        }
        needles([0.5, 0.2], [0.5, 0.93], 200);
    },

    grow(between, isDetailed) {
        const quads: Vertex[][] = [
            ...limb(new Vector3(0, -1, 0), new Vector3(0, 3, 0), [0.32, 0.2], isDetailed ? 8 : 4),
            ...limb(new Vector3(0, 3, 0), new Vector3(0, HEIGHT - 0.6, 0), [0.2, 0.02], isDetailed ? 8 : 2),
        ];
        const lightOf =
            (brightness: number): Lighting =>
            ({ x, y, z }) => {
                const out = Math.min(Math.hypot(x, z) / spreadAt(y), 1);
                return {
                    normal: new Vector3(x, 0.6 * spreadAt(y), z),
                    shade: brightness * Math.min(0.5 + 0.45 * out + (0.3 * y) / HEIGHT, 1),
                };
            };
        const boughs = isDetailed ? 130 : 56;
        for (let bough = 0; bough < boughs; bough++) {
            const share = bough / boughs;
            const foot = new Vector3(0, LOWEST_BOUGH + (HEIGHT - 0.7 - LOWEST_BOUGH) * share ** 0.92, 0);
            const angle = bough * GOLDEN_ANGLE + between(-0.3, 0.3);
            const length = spreadAt(foot.y) * between(0.72, 1.2);
            const rise = -0.5 + 0.7 * share ** 2 + between(-0.12, 0.12);
            const roll = between(0.2, 0.75) * (bough % 2 ? 1 : -1);
            const width = heading(angle + Math.PI / 2, roll).scale((0.35 + 0.52 * length) * (isDetailed ? 1 : 1.45));
            const light = lightOf(between(0.82, 1));
            if (isDetailed) {
                const inner = heading(angle, rise - 0.1).scale(0.6 * length);
                quads.push(card(foot, inner, width, light, CELLS.spray, [0, 0.6]));
                quads.push(
                    card(foot.add(inner), heading(angle, rise + 0.4).scale(0.42 * length), width, light, CELLS.spray, [0.6, 1]),
                );
            } else {
                quads.push(card(foot, heading(angle, rise + 0.1).scale(length), width, light));
            }
        }
        for (const angle of [0, Math.PI / 2]) {
            quads.push(card(new Vector3(0, HEIGHT - 1.8, 0), new Vector3(0, 2.4, 0), heading(angle).scale(0.8), lightOf(1)));
        }
        return quads;
    },
};
