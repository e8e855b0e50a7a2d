import { Picture, type Paint } from "./picture.js";

/** One place on bark or stone. */
export interface Spot {
    paint: Paint;
    /** Multiplies the paint. */
    light: number;
    /** In texels. */
    height: number;
}

/** A surface that repeats over a square from 0 to 1. */
export type Surface = (u: number, v: number) => Spot;

/** Paints one repeat of a surface, with normals from the slope of its heights. */
export function paintSurface(surface: Surface, width: number, height: number): Picture {
    const picture = new Picture(width, height);
    const paintRow = (y: number): Spot[] => Array.from({ length: width }, (_, x) => surface(x / width, (y % height) / height));
    let row = paintRow(0);
    for (let y = 0; y < height; y++) {
        const nextRow = paintRow(y + 1);
        row.forEach((spot, x) => {
            const leanX = spot.height - row[(x + 1) % width].height;
            const leanY = spot.height - nextRow[x].height;
            picture.blend(x, y, spot.paint, spot.light, leanX, leanY, 1);
        });
        row = nextRow;
    }
    return picture;
}
