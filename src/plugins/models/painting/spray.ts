// Paints a spray: a twig that branches twice, with leaves or needles along its shoots.
import { createRandom, saturate } from "../../../core/generation/arithmetic.js";
import { betweenOf, cosine, lerp, sine, type Between } from "../arithmetic.js";
import { drawLeaf, drawLine, drawShade, type Bud, type Outline } from "./brush.js";
import { mixPaint, paintOf, Picture } from "./picture.js";

/** Lengths are in texels, and angles in turns. */
export interface SprayForm {
    stemColor: number;
    stemWidth: number;
    /** For the twig, and then for its shoots: the distance from one side shoot to the next, and their longest length. */
    shoots: { spacing: number; length: number }[];
    forkAngle: number;
    /** How far a shoot may turn at each step. */
    crookedness: number;
    leaves: LeafForm;
}

export interface LeafForm {
    /** The colours of old leaves, and of the young ones at the tips. */
    colors: [old: number, young: number];
    length: number;
    width: number;
    /** Needles have none. */
    outline?: Outline;
    spacing: number;
    /** The least and the greatest angle to the shoot. */
    angles: [number, number];
    /** How far from its tip a shoot has leaves. */
    reach: number;
    /** The number of extra leaves that fan out at a tip. */
    rosette: number;
}

/** Texels from one bend of a shoot to the next. */
const STEP = 8;

interface Leaf {
    bud: Bud;
    /** From 0 to 1, at a tip. */
    youth: number;
    /** From 0 to 1. Leaves are drawn in this order, and those beneath are darker. */
    layer: number;
}

export function paintSpray(form: SprayForm, size: number): Picture {
    return new Spray(form, size, betweenOf(createRandom(1))).paint();
}

function turn(bud: Bud, angle: number): Bud {
    const headingX = bud.headingX * cosine(angle) - bud.headingY * sine(angle);
    const headingY = bud.headingX * sine(angle) + bud.headingY * cosine(angle);
    const length = Math.sqrt(headingX * headingX + headingY * headingY);
    return { x: bud.x, y: bud.y, headingX: headingX / length, headingY: headingY / length };
}

function advance({ x, y, headingX, headingY }: Bud, distance: number): Bud {
    return { x: x + headingX * distance, y: y + headingY * distance, headingX, headingY };
}

class Spray {
    private readonly _picture: Picture;
    private readonly _leaves: Leaf[] = [];

    public constructor(
        private readonly _form: SprayForm,
        private readonly _size: number,
        private readonly _between: Between,
    ) {
        this._picture = new Picture(_size, _size);
    }

    public paint(): Picture {
        const base = { x: 3, y: 3, headingX: Math.SQRT1_2, headingY: Math.SQRT1_2 };
        this._growShoot(base, this._roomAhead(advance(base, this._size / 2)) + this._size / 2, this._form.stemWidth, 0);
        this._leaves.sort((a, b) => a.layer - b.layer);
        for (const leaf of this._leaves) this._drawLeaf(leaf, this._form.leaves);
        return this._picture;
    }

    /** How far a shoot can grow before its leaves would reach the picture's edge. */
    private _roomAhead({ x, y, headingX, headingY }: Bud): number {
        const margin = 8 + 0.8 * this._form.leaves.length;
        const room = (place: number, heading: number): number =>
            (heading > 0 ? this._size - margin - place : place - margin) / Math.max(Math.abs(heading), 0.01);
        return Math.min(room(x, headingX), room(y, headingY));
    }

    private _growShoot(base: Bud, length: number, width: number, depth: number): void {
        const { shoots, forkAngle, crookedness, stemColor } = this._form;
        const between = this._between;
        const look = { paint: paintOf(stemColor), leanX: 0, leanY: 0 };
        const sideShoots = shoots.at(depth);
        const layer = between(0, 1);
        let bud = base;
        let side = between(-1, 1) > 0 ? 1 : -1;
        let nextFork = (sideShoots?.spacing ?? Infinity) * between(0.8, 1.4);
        let bend = 0;
        for (let grown = 0; grown < length; grown += STEP) {
            const left = length - grown;
            const thickness = lerp(1.8, width, left / length);
            bend = 0.7 * bend + between(-crookedness, crookedness);
            bud = { ...turn(base, bend), x: bud.x, y: bud.y };
            drawLine(this._picture, bud, STEP, thickness, look);
            this._budLeaves(bud, left, layer);
            bud = advance(bud, STEP);
            if (!sideShoots || grown < nextFork) continue;
            const fork = turn(bud, side * forkAngle * between(0.75, 1.2));
            const longest = Math.min(sideShoots.length, 0.75 * left + 2 * STEP, this._roomAhead(fork));
            if (longest > STEP) this._growShoot(fork, longest * between(0.65, 1), 0.55 * thickness, depth + 1);
            nextFork += sideShoots.spacing * between(0.7, 1.3);
            side = -side;
        }
        const { rosette } = this._form.leaves;
        for (let index = 0; index < rosette; index++) {
            const angle = 0.4 * ((index + between(0.2, 0.8)) / rosette - 0.5);
            this._leaves.push({ bud: turn(bud, angle), youth: 1, layer: layer + between(0, 0.4) });
        }
    }

    /** Adds the leaves of one step of a shoot, which is `left` texels from its tip. */
    private _budLeaves(bud: Bud, left: number, layer: number): void {
        const { leaves } = this._form;
        if (left > leaves.reach) return;
        const between = this._between;
        for (let count = Math.floor(STEP / leaves.spacing + between(0, 1)); count > 0; count--) {
            const side = this._leaves.length % 2 === 0 ? 1 : -1;
            const leafBud = turn(advance(bud, between(0, STEP)), side * between(...leaves.angles));
            this._leaves.push({ bud: leafBud, youth: saturate(1 - left / 40), layer: layer + between(0, 0.4) });
        }
    }

    private _drawLeaf({ bud, youth, layer }: Leaf, form: LeafForm): void {
        const between = this._between;
        const length = form.length * between(0.7, 1.1);
        const tip = advance(bud, length);
        if (Math.min(tip.x, tip.y, this._size - tip.x, this._size - tip.y) < 4 + form.width / 4) return;
        const color = mixPaint(paintOf(form.colors[0]), paintOf(form.colors[1]), 0.55 * youth + between(0, 0.45));
        const paint = mixPaint([0, 0, 0], color, 0.76 + 0.34 * layer + between(-0.09, 0.09));
        if (!form.outline) {
            drawLine(
                this._picture,
                bud,
                length,
                form.width,
                { paint, leanX: 0.5 * bud.headingX, leanY: 0.5 * bud.headingY },
                0.55,
            );
            return;
        }
        // A leaf that is turned away looks narrower.
        const width = ((form.width * length) / form.length) * between(0.6, 1.05);
        const look = { paint, leanX: between(-0.9, 0.9), leanY: between(-0.9, 0.9) };
        drawShade(this._picture, bud, length, width);
        drawLeaf(this._picture, bud, length, width, form.outline, look);
    }
}
