// Lays a colour map over the soils' far colour, and under paint.
import { createValues } from "./placeBlock.js";
import type { SoilMixer } from "./soilMixer.js";
import type { MapImage } from "./soilPlan.js";

const sampled = new Float64Array(4);

/** Reads all four channels at a place in metres, bilinearly. The result is reused by the next call. */
export function sampleImage(image: MapImage, x: number, z: number): Float64Array {
    const { pixels, columns, rows } = image;
    const u = Math.min(Math.max(((x - image.x) / image.width) * columns - 0.5, 0), columns - 1);
    const v = Math.min(Math.max(((z - image.z) / image.depth) * rows - 0.5, 0), rows - 1);
    const right = u - (u | 0);
    const down = v - (v | 0);
    const toRight = right > 0 ? 4 : 0;
    const toBelow = down > 0 ? 4 * columns : 0;
    for (let channel = 0, at = 4 * ((v | 0) * columns + (u | 0)); channel < 4; channel++, at++) {
        const near = pixels[at] + right * (pixels[at + toRight] - pixels[at]);
        const far = pixels[at + toBelow] + right * (pixels[at + toBelow + toRight] - pixels[at + toBelow]);
        sampled[channel] = near + down * (far - near);
    }
    return sampled;
}

export class ColorCover {
    /** At each place, the share of the colour map that paint leaves to be seen, and paint's red, green and blue tint. */
    private readonly _unpainted = createValues();
    private readonly _tint = [0, 1, 2].map(createValues);

    /** `isHidden` leaves the soils' own colours everywhere. */
    public constructor(
        private readonly _mixer: SoilMixer,
        isHidden: boolean,
    ) {
        const { block, uncovered, tint } = _mixer;
        _mixer.afterPaint = () => {
            for (let place = 0; place < block.count && !isHidden; place++) {
                this._unpainted[place] = uncovered[place];
                for (let channel = 0; channel < 3; channel++)
                    this._tint[channel][place] = _mixer.isTinted ? tint[channel][place] : 1;
            }
        };
    }

    /** Changes an `Appearance`'s colours and grain, and writes the map's share into the fourth byte of its tints. */
    public layOn(colors: Int32Array, tints: Int32Array): void {
        const { block, plan } = this._mixer;
        const [image] = plan.colorMap!;
        if (!image) return this._leaveToShader(colors);
        for (let row = 0, place = 0; row < block.rows; row++) {
            for (let column = 0; column < block.columns; column++, place++) {
                const color = sampleImage(image, block.x + column * block.stepX, block.z + row * block.stepZ);
                const unpainted = this._unpainted[place];
                const kept = 1 - (unpainted * color[3]) / 255;
                const below = colors[place];
                let result = (128.5 + ((below >>> 24) - 128) * kept) << 24;
                for (let channel = 0; channel < 3; channel++) {
                    const value =
                        ((below >> (8 * channel)) & 255) * kept + color[channel] * unpainted * this._tint[channel][place];
                    result |= Math.min(value + 0.5, 255) << (8 * channel);
                }
                colors[place] = result;
                tints[place] = (tints[place] & 0xffffff) | ((unpainted * color[3] + 0.5) << 24);
            }
        }
    }

    /**
     * A mesh's vertices are too far apart for an image, so its shader reads the map. In place of the grain, a vertex says how much
     * of the map may show. It has no room for a tint, so a tint hides the map as paint does.
     */
    private _leaveToShader(colors: Int32Array): void {
        const [red, green, blue] = this._tint;
        const shown = this._unpainted[0] * Math.min(red[0], green[0], blue[0], 1);
        colors[0] = (colors[0] & 0xffffff) | ((255 * shown + 0.5) << 24);
    }
}
