import { createRandom, saturate } from "../../generation/arithmetic.js";
import { add, blur, createField, DESIGN_SIZE, type Field, fractalNoise, type Spectrum } from "./field.js";
import { type Color, decodeColor } from "./color.js";

const GOLDEN_RATIO = 1.618034;

/** A soil that is being painted, with a height and a linear colour for each texel, and operations on the whole image. */
export class Canvas {
    /** The canvas's size divided by `DESIGN_SIZE`. */
    public readonly scale: number;
    public readonly height: Field;
    public readonly channels: Field[];
    /** The random numbers drawn never depend on `size`, so every size shows the same picture. */
    public readonly random: () => number;

    public constructor(
        public readonly size: number,
        seed: number,
    ) {
        this.scale = size / DESIGN_SIZE;
        this.height = createField(size * size);
        this.channels = [0, 1, 2].map(() => createField(size * size));
        this.random = createRandom(seed);
    }

    public between(low: number, high: number): number {
        return low + (high - low) * this.random();
    }

    /**
     * One coordinate of the `n`th of `count` points. They are jittered but evenly spread, since gaps and clusters would show that
     * the texture repeats.
     */
    public spot(n: number, count: number, axis: 0 | 1): number {
        const even = axis ? n / count : n * GOLDEN_RATIO;
        return ((even + (1.3 * this.random()) / Math.sqrt(count)) % 1) * DESIGN_SIZE;
    }

    /** A colour somewhere along `palette`, lighter or darker by up to the share `spread`. */
    public pick(palette: Color[], spread: number, position: number = this.random()): Color {
        const along = saturate(position) * 0.999 * (palette.length - 1);
        const from = palette[along | 0];
        const to = palette[(along | 0) + 1];
        const gain = this.between(1 - spread, 1 + spread);
        const toShare = (along % 1) * gain;
        const fromShare = gain - toShare;
        return [
            from[0] * fromShare + to[0] * toShare,
            from[1] * fromShare + to[1] * toShare,
            from[2] * fromShare + to[2] * toShare,
        ];
    }

    public noise(spectrum: Spectrum): Field {
        return fractalNoise(this.size, spectrum, (this.random() * 2 ** 30) | 0);
    }

    /** The index of the texel under a point in design texels. */
    public indexAt(x: number, y: number): number {
        const { size, scale } = this;
        return ((Math.floor(y) * scale) & (size - 1)) * size + ((Math.floor(x) * scale) & (size - 1));
    }

    public fill(hex: number): void {
        decodeColor(hex).forEach((value, channel) => this.channels[channel].fill(value));
    }

    public raise(field: Field, amount: number): void {
        add(this.height, field, amount);
    }

    /** Scales each channel by 1 plus its share times `field`. */
    public tint(field: Field, redShare: number, greenShare: number = redShare, blueShare: number = greenShare): void {
        tint(this.channels[0], this.channels[1], this.channels[2], field, redShare, greenShare, blueShare);
    }

    /** Lays a colour over the canvas, from nothing where `field` is `from` to `opacity` where it is `to`. */
    public coat(field: Field, from: number, to: number, hex: number, opacity: number): void {
        coat(this.channels[0], this.channels[1], this.channels[2], field, from, 1 / (to - from), decodeColor(hex), opacity);
    }

    /** Darkens hollows and lightens crests up to `width` across. A hollow `depth` deep keeps about half its light. */
    public occlude(width: number, depth: number): void {
        const light = blur(this.height, DESIGN_SIZE / width);
        exposure(light, this.height, 1 / depth);
        this.tint(light, 1);
    }

    /** Moves every texel by `reach` times two fields, which makes ruled edges ragged. */
    public warp(across: Field, down: Field, reach: number): void {
        const sources = warpSources(across, down, reach * this.scale, this.size);
        const copy = createField(sources.length);
        for (const field of [this.height, ...this.channels]) {
            copy.set(field);
            gather(field, copy, sources);
        }
    }
}

function tint(red: Field, green: Field, blue: Field, field: Field, toRed: number, toGreen: number, toBlue: number): void {
    for (let i = 0; i < field.length; i++) {
        const value = field[i];
        red[i] *= 1 + value * toRed;
        green[i] *= 1 + value * toGreen;
        blue[i] *= 1 + value * toBlue;
    }
}

function coat(
    red: Field,
    green: Field,
    blue: Field,
    field: Field,
    from: number,
    rate: number,
    color: Color,
    opacity: number,
): void {
    for (let i = 0; i < field.length; i++) {
        const cover = (field[i] - from) * rate;
        if (cover <= 0) continue;
        const share = cover < 1 ? cover * opacity : opacity;
        red[i] += (color[0] - red[i]) * share;
        green[i] += (color[1] - green[i]) * share;
        blue[i] += (color[2] - blue[i]) * share;
    }
}

/** Replaces the mean height of each texel's surroundings by the fraction of light that it gains or loses, from -1 to 1/3. */
function exposure(surroundings: Field, height: Field, rate: number): void {
    for (let i = 0; i < height.length; i++) {
        const rise = (height[i] - surroundings[i]) * rate;
        const steepness = Math.abs(rise);
        surroundings[i] = (2 * rise - steepness) / (3 + 3 * steepness);
    }
}

function warpSources(across: Field, down: Field, reach: number, size: number): Int32Array {
    const sources = new Int32Array(size * size);
    const mask = size - 1;
    const shift = Math.log2(size) | 0;
    for (let i = 0; i < sources.length; i++) {
        // Adding `size` keeps the offsets positive, so that truncation rounds them all one way.
        const row = ((i >> shift) + ((down[i] * reach + size) | 0)) & mask;
        sources[i] = (row << shift) + ((i + ((across[i] * reach + size) | 0)) & mask);
    }
    return sources;
}

function gather(target: Field, source: Field, indices: Int32Array): void {
    for (let i = 0; i < target.length; i++) target[i] = source[indices[i]];
}
