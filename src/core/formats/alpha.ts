// Holes that an image marks by transparency.
import type { Samples } from "./raster.js";

/** In a cut-out, at least this share of the visible pixels is opaque. The rest may be a soft edge. */
const LEAST_OPAQUE_SHARE = 0.25;

/** One channel of interleaved samples. A single channel is not copied. */
export function channelOf<T extends Samples>(data: T, channels: number, channel: number): T {
    if (channels === 1) return data;
    const values = new (data.constructor as new (length: number) => T)(data.length / channels);
    for (let i = 0; i < values.length; i++) values[i] = data[i * channels + channel];
    return values;
}

/** The value that stands for opaque. It is the largest one, as tools write 1, 255 or 65535 whatever the type. */
export function opaqueLevelOf(alpha: Samples): number {
    let opaque = 0;
    for (let i = 0; i < alpha.length; i++) if (alpha[i] > opaque) opaque = alpha[i];
    return opaque;
}

/**
 * Whether an alpha channel cuts holes in the image: some pixels are wholly transparent, and many are opaque.
 * A channel that is empty was left unused, and one that is nearly all partial holds other data, such as a copy of the heights.
 */
export function isCutOut(alpha: Samples): boolean {
    const opaque = opaqueLevelOf(alpha);
    let visibleCount = 0;
    let opaqueCount = 0;
    for (let i = 0; i < alpha.length; i++) {
        if (alpha[i] > 0) visibleCount++;
        if (alpha[i] === opaque) opaqueCount++;
    }
    return visibleCount > 0 && visibleCount < alpha.length && opaqueCount >= LEAST_OPAQUE_SHARE * visibleCount;
}

/** The values as floats, with NaN wherever `mask` is not above 0. A `Float32Array` is changed in place. */
export function withHoles(values: Samples, mask: Samples): Float32Array {
    const floats = values instanceof Float32Array ? values : new Float32Array(values);
    for (let i = 0; i < floats.length; i++) if (!(mask[i] > 0)) floats[i] = NaN;
    return floats;
}

/** Like `withHoles`, for values that were stored multiplied by their alpha, which would sink the rim of every hole. */
export function unpremultiplied(values: Samples, alpha: Samples): Float32Array {
    const floats = withHoles(values, alpha);
    const opaque = opaqueLevelOf(alpha);
    for (let i = 0; i < floats.length; i++) floats[i] *= opaque / alpha[i];
    return floats;
}

/** Whether a survey is a blank tile: wholly transparent, and filled with one value. */
export function isBlank(values: Samples, alpha: Samples): boolean {
    return alpha.every((opacity, i) => opacity === 0 && values[i] === values[0]);
}
