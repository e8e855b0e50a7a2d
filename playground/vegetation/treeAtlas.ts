// A tree's one texture has four cells: a spray of foliage, bark, and the whole tree from the side and from above.
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { hsl, Pen } from "./pen.js";
import type { Between, Vertex } from "./shape.js";

const CELL = 256;
const SIZE = 2 * CELL;
export const CELLS = { spray: [0, 0], bark: [1, 0], side: [0, 1], top: [1, 1] } as const;
/** The part of its cell's width that bark takes, so that small mips do not spread it into the foliage. */
export const BARK_SPAN = [0.35, 0.65] as const;

export type Cell = (typeof CELLS)[keyof typeof CELLS];

export function uvIn([column, row]: Cell, u: number, v: number): number[] {
    return [(column + 0.01 + 0.98 * u) / 2, (row + 0.01 + 0.98 * v) / 2];
}

export class TreeAtlas {
    private readonly _pixels = new Uint8ClampedArray(4 * SIZE * SIZE);

    /** `paintSpray` draws in a unit square, with the stalk at (0.5, 0). */
    public constructor(paintSpray: (pen: Pen) => void, between: Between) {
        const penFor = ([column, row]: Cell): Pen => new Pen(this._pixels, SIZE, [column * CELL, row * CELL], CELL);
        paintSpray(penFor(CELLS.spray));
        const pen = penFor(CELLS.bark);
        pen.line([102, 90, 76], 0.4, [0.5, 0.02], [0.5, 0.98]);
        for (let furrow = 0; furrow < 500; furrow++) {
            const x = between(0.3, 0.7);
            const y = between(0, 1);
            const color = hsl(between(25, 50), 14, between(20, 48));
            pen.line(color, between(0.004, 0.012), [x, y], [x + between(-0.01, 0.01), y + between(0.03, 0.12)]);
        }
    }

    /** Draws quads into a cell. `project` gives a point's place in the cell, from 0 to 1, and its nearness. */
    public photograph(quads: Vertex[][], cell: Cell, project: (point: Vector3) => number[]): void {
        const pixels = this._pixels;
        const nearest = new Float32Array(SIZE * SIZE).fill(-Infinity);
        const texelAt = (u: number, v: number): number => Math.floor(v * SIZE) * SIZE + Math.floor(u * SIZE);
        const point = new Float64Array(6);
        for (const quad of quads) {
            const [a, b, c, d] = quad.map(({ position, uv, color }) => {
                const [u, v, nearness] = project(position);
                return [...uvIn(cell, u, v), nearness, ...uv!, color[1]];
            });
            const [across, along] = [b, d].map((end) => Math.ceil(1.5 * SIZE * Math.hypot(end[0] - a[0], end[1] - a[1])) + 1);
            for (let step = 0; step < across * along; step++) {
                const s = ((step % across) + 0.5) / across;
                const t = (Math.floor(step / across) + 0.5) / along;
                for (let at = 0; at < 6; at++)
                    point[at] = (a[at] + s * (b[at] - a[at])) * (1 - t) + (d[at] + s * (c[at] - d[at])) * t;
                const from = 4 * texelAt(point[3], point[4]);
                const to = texelAt(point[0], point[1]);
                if (pixels[from + 3] < 128 || point[2] < nearest[to]) continue;
                nearest[to] = point[2];
                for (let channel = 0; channel < 3; channel++) pixels[4 * to + channel] = pixels[from + channel] * point[5];
                pixels[4 * to + 3] = 255;
            }
        }
    }

    /** Clear texels take the colour `fringe`, since filtering blends them into the edges. */
    public toTexture(fringe: number[], scene: Scene): RawTexture {
        const pixels = new Uint8Array(this._pixels);
        for (let at = 0; at < pixels.length; at += 4) if (pixels[at + 3] < 32) pixels.set(fringe, at);
        return Object.assign(RawTexture.CreateRGBATexture(pixels, SIZE, SIZE, scene), { hasAlpha: true });
    }
}
