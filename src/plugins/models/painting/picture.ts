import { lerp } from "../arithmetic.js";

/** Red, green and blue in sRGB, from 0 to 255. */
export type Paint = readonly [number, number, number];

/** The numbers of one texel. Its lean is the x and y of its normal. */
export const TEXEL = { red: 0, green: 1, blue: 2, leanX: 3, leanY: 4, cover: 5, size: 6 };

export function paintOf(hex: number): Paint {
    return [hex >> 16, (hex >> 8) & 255, hex & 255];
}

export function mixPaint(from: Paint, to: Paint, share: number): Paint {
    return [lerp(from[0], to[0], share), lerp(from[1], to[1], share), lerp(from[2], to[2], share)];
}

/** A texture that is being painted. All of a texel's numbers are multiplied by its cover, so that averages need no weights. */
export class Picture {
    public readonly texels: Float32Array;

    public constructor(
        public readonly width: number,
        public readonly height: number,
    ) {
        this.texels = new Float32Array(width * height * TEXEL.size);
    }

    /** Lays `paint`, times `light`, over the share `cover` of a texel. */
    public blend(x: number, y: number, paint: Paint, light: number, leanX: number, leanY: number, cover: number): void {
        const { texels } = this;
        const at = (y * this.width + x) * TEXEL.size;
        texels[at] += (paint[0] * light - texels[at]) * cover;
        texels[at + 1] += (paint[1] * light - texels[at + 1]) * cover;
        texels[at + 2] += (paint[2] * light - texels[at + 2]) * cover;
        texels[at + 3] += (leanX - texels[at + 3]) * cover;
        texels[at + 4] += (leanY - texels[at + 4]) * cover;
        texels[at + 5] += (1 - texels[at + 5]) * cover;
    }

    public darken(x: number, y: number, light: number): void {
        const at = (y * this.width + x) * TEXEL.size;
        for (let channel = TEXEL.red; channel <= TEXEL.blue; channel++) this.texels[at + channel] *= light;
    }

    /** Copies another picture into this one. */
    public paste(source: Picture, left: number, top: number): void {
        const rowLength = source.width * TEXEL.size;
        for (let row = 0; row < source.height; row++) {
            const texels = source.texels.subarray(row * rowLength, (row + 1) * rowLength);
            this.texels.set(texels, ((top + row) * this.width + left) * TEXEL.size);
        }
    }

    /** Returns the next mip level. */
    public halve(): Picture {
        const half = new Picture(Math.max(this.width >> 1, 1), Math.max(this.height >> 1, 1));
        const { texels } = this;
        const right = this.width > 1 ? TEXEL.size : 0;
        const down = this.height > 1 ? this.width * TEXEL.size : 0;
        let to = 0;
        for (let y = 0; y < half.height; y++) {
            for (let x = 0; x < half.width; x++) {
                const first = 2 * (y * this.width + x) * TEXEL.size;
                for (let at = first; at < first + TEXEL.size; at++)
                    half.texels[to++] = (texels[at] + texels[at + right] + texels[at + down] + texels[at + right + down]) / 4;
            }
        }
        return half;
    }
}
