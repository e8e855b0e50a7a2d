// A mip of a cut-out is mostly faint, so a fixed alpha test would thin a far wood. As in Castaño's "Computing Alpha Mipmaps",
// each mip is given the cut-off that keeps its area.

/** A shape with hard edges keeps its area at any cut-off, but once it is filtered, a high one would eat into it. */
const HIGHEST_CUT_OFF = 0.56;

/** The mean of the first three channels, from 0 to 1, over the covered part of an image whose alpha is its coverage. */
export function meanOverCovered(pixels: Uint8Array): number[] {
    const sums = [0, 0, 0, 0];
    for (let at = 0; at < pixels.length; at++) sums[at % 4] += pixels[at];
    return sums.slice(0, 3).map((sum) => sum / Math.max(sums[3], 1));
}

/** The cut-offs of a square RGBA image and of its next mips, `count` in all. */
export function cutOffsOf(pixels: Uint8Array, count: number): number[] {
    let coverage: Uint8Array = pixels.filter((_, at) => at % 4 === 3);
    const cutOffs: number[] = [];
    for (let level = 0; level < count; level++) {
        cutOffs.push(cutOffOf(coverage));
        coverage = halve(coverage);
    }
    return cutOffs;
}

/** The value above which there are as many texels as their coverages add up to. */
function cutOffOf(coverage: Uint8Array): number {
    const histogram = new Uint32Array(256);
    let total = 0;
    for (let at = 0; at < coverage.length; at++) {
        histogram[coverage[at]]++;
        total += coverage[at];
    }
    let value = 255;
    let passing = histogram[value];
    while (value > 1 && 255 * passing < total) {
        value--;
        passing += histogram[value];
    }
    return Math.min(value / 255, HIGHEST_CUT_OFF);
}

function halve(image: Uint8Array): Uint8Array {
    const side = Math.sqrt(image.length);
    const half = new Uint8Array(image.length / 4);
    for (let row = 0, to = 0; row < side; row += 2) {
        for (let at = row * side; at < (row + 1) * side; at += 2) {
            half[to++] = (image[at] + image[at + 1] + image[at + side] + image[at + side + 1] + 2) >> 2;
        }
    }
    return half;
}
