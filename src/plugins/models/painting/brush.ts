// Draws stems, needles and leaves with smooth edges. Places and lengths are in texels.
import { saturate } from "../../../core/generation/arithmetic.js";
import type { Paint, Picture } from "./picture.js";

/** A place, and a unit vector that says which way a part grows from it. */
export interface Bud {
    x: number;
    y: number;
    headingX: number;
    headingY: number;
}

export interface Look {
    paint: Paint;
    /** The x and y of the normal. */
    leanX: number;
    leanY: number;
}

/** A leaf's half width at `share` of its length, as a share of the greatest. */
export type Outline = (share: number) => number;

/** Calls `visit` for each texel near the line from a bud, with the texel's place along that line and to one side of it. */
function visitNear(
    picture: Picture,
    bud: Bud,
    length: number,
    reach: number,
    visit: (x: number, y: number, along: number, aside: number) => void,
): void {
    const { headingX, headingY } = bud;
    // The middle and the half sizes of the box round the strip.
    const middleX = bud.x + (headingX * length) / 2;
    const middleY = bud.y + (headingY * length) / 2;
    const halfWidth = Math.abs(headingX) * (length / 2 + 0.5) + Math.abs(headingY) * reach;
    const halfHeight = Math.abs(headingY) * (length / 2 + 0.5) + Math.abs(headingX) * reach;
    const left = Math.max(middleX - halfWidth, 0) | 0;
    const right = Math.min(middleX + halfWidth + 1, picture.width) | 0;
    const top = Math.max(middleY - halfHeight, 0) | 0;
    const bottom = Math.min(middleY + halfHeight + 1, picture.height) | 0;
    const startX = bud.x - 0.5;
    const startY = bud.y - 0.5;
    for (let y = top; y < bottom; y++) {
        for (let x = left; x < right; x++) {
            const along = (x - startX) * headingX + (y - startY) * headingY;
            const aside = (y - startY) * headingX - (x - startX) * headingY;
            if (along > -0.5 && along < length + 0.5 && Math.abs(aside) < reach) visit(x, y, along, aside);
        }
    }
}

/** Draws a stem or a needle. Its tip is lighter than its base by the share `fade`. */
export function drawLine(picture: Picture, bud: Bud, length: number, width: number, look: Look, fade = 0): void {
    const reach = width / 2 + 0.5;
    visitNear(picture, bud, length, reach, (x, y, along, aside) => {
        const light = 1 + fade * (along / length - 0.5);
        picture.blend(x, y, look.paint, light, look.leanX, look.leanY, saturate(reach - Math.abs(aside)));
    });
}

/** Draws a leaf that is folded a little along its midrib, with veins that slant towards its tip. */
export function drawLeaf(picture: Picture, bud: Bud, length: number, width: number, outline: Outline, look: Look): void {
    visitNear(picture, bud, length, width / 2 + 1, (x, y, along, aside) => {
        const share = saturate(along / length);
        const fromRib = Math.abs(aside);
        // The outline is read on a slant too, so that lobes and teeth point forwards.
        const inside = (outline(saturate(share - (0.35 * fromRib * (1 - share)) / length)) * width) / 2 - fromRib;
        if (inside < -0.5) return;
        const vein = ((6 * (along - fromRib)) / length + 6) % 1 < 0.2 ? 0.06 : 0;
        const rib = 0.2 * saturate(1.1 - fromRib);
        const fold = aside > 0 ? 0.3 : -0.3;
        const light = 0.9 + 0.14 * share + 0.15 * fold + Math.max(vein, rib);
        const leanX = look.leanX - fold * bud.headingY;
        const leanY = look.leanY + fold * bud.headingX;
        picture.blend(x, y, look.paint, light, leanX, leanY, saturate(inside + 0.5));
    });
}

/** Darkens what is already painted round the place where a leaf will lie, so that leaves stand out from each other. */
export function drawShade(picture: Picture, bud: Bud, length: number, width: number): void {
    const reach = 0.85 * width;
    visitNear(picture, bud, 1.25 * length, reach, (x, y, along, aside) => {
        const lengthwise = along / (0.625 * length) - 1;
        const fromMiddle = lengthwise * lengthwise + (aside * aside) / (reach * reach);
        picture.darken(x, y, 1 - 0.26 * saturate(1 - fromMiddle));
    });
}
