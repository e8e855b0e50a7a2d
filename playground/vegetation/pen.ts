// Paints smooth shapes into an array. A canvas would be filled with noise when read, in a browser that resists fingerprinting.

/** Red, green and blue, as bytes. */
export type Paint = readonly number[];

/** A hue in degrees, with a saturation and a lightness in per cent, as in CSS. */
export function hsl(hue: number, saturation: number, lightness: number): Paint {
    const swing = (saturation / 100) * Math.min(lightness, 100 - lightness);
    return [0, 8, 4].map((start) => {
        const twelfth = (start + hue / 30) % 12;
        return 2.55 * (lightness - swing * Math.max(Math.min(twelfth - 3, 9 - twelfth, 1), -1));
    });
}

/** Draws in one square of an RGBA image. Positions and lengths are fractions of that square's side. */
export class Pen {
    public constructor(
        private readonly _pixels: Uint8ClampedArray,
        private readonly _columns: number,
        private readonly _corner: readonly number[],
        private readonly _side: number,
    ) {}

    /** A line with round ends. */
    public line(paint: Paint, width: number, [fromX, fromY]: number[], [toX, toY]: number[]): void {
        const alongX = toX - fromX;
        const alongY = toY - fromY;
        const length = Math.hypot(alongX, alongY);
        this._fill(paint, [fromX + alongX / 2, fromY + alongY / 2], (length + width) / 2, (x, y) => {
            const nearest = Math.min(Math.max((x * alongX + y * alongY) / length ** 2, -0.5), 0.5);
            return Math.hypot(x - nearest * alongX, y - nearest * alongY) - width / 2;
        });
    }

    /** `angle` is that of the long axis, in radians. */
    public ellipse(paint: Paint, center: number[], [long, short]: number[], angle: number): void {
        const cos = Math.cos(angle);
        const sin = Math.sin(angle);
        this._fill(paint, center, long, (x, y) => {
            const u = (x * cos + y * sin) / long;
            const v = (y * cos - x * sin) / short;
            const radius = Math.hypot(u, v);
            return radius > 0 ? (radius * (radius - 1)) / Math.hypot(u / long, v / short) : -short;
        });
    }

    /** `distanceAt` takes an offset from the centre, and gives how far outside the shape that is. */
    private _fill(paint: Paint, center: number[], reach: number, distanceAt: (x: number, y: number) => number): void {
        const side = this._side;
        const [left, top] = center.map((middle) => Math.max(Math.floor((middle - reach) * side) - 1, 0));
        const [right, bottom] = center.map((middle) => Math.min(Math.ceil((middle + reach) * side) + 1, side));
        for (let row = top; row < bottom; row++) {
            for (let column = left; column < right; column++) {
                const distance = distanceAt((column + 0.5) / side - center[0], (row + 0.5) / side - center[1]);
                const cover = Math.min(0.5 - distance * side, 1);
                if (cover > 0) this._blend(this._corner[0] + column, this._corner[1] + row, paint, cover);
            }
        }
    }

    private _blend(column: number, row: number, paint: Paint, cover: number): void {
        const pixels = this._pixels;
        const at = 4 * (row * this._columns + column);
        const beneath = (pixels[at + 3] / 255) * (1 - cover);
        for (let channel = 0; channel < 3; channel++)
            pixels[at + channel] = (paint[channel] * cover + pixels[at + channel] * beneath) / (cover + beneath);
        pixels[at + 3] = 255 * (cover + beneath);
    }
}
