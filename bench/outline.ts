export interface OutlineReport {
    /** Farthest that a wrong pixel, ground for sky or sky for ground, lies from a pixel where the reference agrees with it. */
    outline: number;
    /** Pixels of sky that the pixel error does not explain. */
    cracks: number;
}

const SEARCH = 32;

/** Compares two pictures of ground over a magenta sky. */
export function compareOutlines(
    picture: ArrayLike<number>,
    reference: ArrayLike<number>,
    width: number,
    pixelError: number,
): OutlineReport {
    const height = picture.length / 4 / width;
    const isSky = (pixels: ArrayLike<number>, x: number, y: number): boolean => {
        const at = 4 * (y * width + x);
        return pixels[at] > 250 && pixels[at + 1] < 5 && pixels[at + 2] > 250;
    };
    const report = { outline: 0, cracks: 0 };
    for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
            const sky = isSky(picture, x, y);
            if (sky === isSky(reference, x, y)) continue;
            // Beyond the frame nothing is known, so the edge counts as agreeing.
            let nearest = Math.min(SEARCH, x + 1, y + 1, width - x, height - y);
            for (let reach = 1; reach < nearest; reach++) {
                for (let down = -reach; down <= reach; down++) {
                    for (let right = -reach; right <= reach; right++) {
                        if (isSky(reference, x + right, y + down) === sky) nearest = Math.min(nearest, Math.hypot(right, down));
                    }
                }
            }
            report.outline = Math.max(report.outline, nearest);
            if (sky && nearest > pixelError + 1) report.cracks++;
        }
    }
    return report;
}
