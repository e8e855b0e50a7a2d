// Turns a card into two triangles.
import { saturate } from "../../../core/generation/arithmetic.js";
import { lerp } from "../arithmetic.js";
import { ATLAS_HEIGHT, ATLAS_WIDTH, type Cell } from "../atlasLayout.js";
import type { CrownLight } from "./crownLight.js";
import type { MeshBuilder } from "./meshBuilder.js";
import { centerOf, cornersOf, type Card } from "./skeleton.js";
import { add, cross, dot, lengthOf, mix, normalize, scale, UP } from "./vector.js";

/** For the base, a side, the tip and the other side: the corner of the texture's cell, and its brightness. */
const CORNERS = [
    { u: 0, v: 0, shade: 0.78 },
    { u: 1, v: 0, shade: 1 },
    { u: 1, v: 1, shade: 1.1 },
    { u: 0, v: 1, shade: 1 },
];

/** The share of its colour that foliage keeps in the very middle of a crown. */
const DEEPEST_SHADE = 0.46;

/** `reach` is how far towards each corner its light is read. A large card's corners are empty, and brighter than its leaves. */
export function meshCard(builder: MeshBuilder, card: Card, cell: Cell, light: CrownLight, reach: number): void {
    const center = centerOf(card);
    const face = cross(card.side, card.axis);
    const [base, left, tip, right] = cornersOf(card).map((position, index) => {
        const { u, v, shade } = CORNERS[index];
        const { openness, outwards } = light.at(mix(center, position, reach));
        // Leaves are lit as the crown's surface would be, and they turn their faces to the sky.
        const crownNormal = normalize(add(scale(outwards, 1 / (lengthOf(outwards) + 0.04)), UP, 0.55));
        const normal = normalize(add(crownNormal, face, 0.7 * dot(face, crownNormal)));
        return builder.addVertex({
            position,
            normal,
            uv: [(cell.left + u * cell.size) / ATLAS_WIDTH, (cell.top + v * cell.size) / ATLAS_HEIGHT],
            color: scale(card.tint, lerp(1, shade, reach) * lerp(DEEPEST_SHADE, 1, saturate(1.25 * openness))),
        });
    });
    builder.addQuad(base, left, tip, right);
}
