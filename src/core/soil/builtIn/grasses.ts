import { plantTufts } from "./blades.js";
import type { Canvas } from "./canvas.js";
import { palette } from "./color.js";
import { shifted } from "./field.js";
import { scatterStones } from "./stones.js";

export function paintGrass(canvas: Canvas): void {
    const vigor = canvas.noise({ columns: 16, gain: 0.8, octaves: 2 });
    const greens = palette(0x506c3a, 0x5a7636, 0x648238, 0x748c40, 0x909a50);
    canvas.fill(0x404e26);
    // Stands in for the undergrowth, which is too deep in shade to be worth drawing.
    canvas.tint(canvas.noise({ columns: 128, gain: 1.2 }), 0.3);
    const turf = { count: 1500, blades: 7, radius: 8, length: 16, width: 1.6, level: 0, rise: 4, palette: greens, vigor };
    plantTufts(canvas, turf);
    plantTufts(canvas, { ...turf, count: 520, blades: 14, radius: 6, length: 25, width: 1.3, level: 1, rise: 6.5 });
    const dead = palette(0x7c6c40, 0xa39a5c, 0xbdb27c);
    plantTufts(canvas, { ...turf, count: 280, blades: 2, length: 30, width: 1, level: 3, palette: dead });
    const clover = palette(0x587844, 0x708c54);
    const leaves = {
        count: 1500,
        palette: clover,
        spread: 0.2,
        density: shifted(vigor, 0.5),
        thickness: 0.3,
        bevel: 1,
        tilt: 0.4,
    };
    scatterStones(canvas, { ...leaves, radius: [1.6, 3], level: [3.5, 6], stretch: 1.2 });
    canvas.occlude(8, 5);
}

export function paintDryGrass(canvas: Canvas): void {
    const vigor = canvas.noise({ columns: 16, gain: 0.8, octaves: 2 });
    canvas.fill(0x605640);
    canvas.tint(canvas.noise({ columns: 64, gain: 1.2 }), 0.25);
    const grit = palette(0x5c4c38, 0x968a76);
    scatterStones(canvas, {
        count: 500,
        radius: [1, 4],
        palette: grit,
        spread: 0.2,
        level: [0, 0],
        thickness: 0.5,
        bevel: 1,
        tilt: 0,
    });
    const straw = palette(0x857048, 0xa89562, 0xc4b484);
    const thatch = { count: 1300, blades: 7, radius: 10, length: 23, width: 1.25, level: 0.5, rise: 2, palette: straw, vigor };
    plantTufts(canvas, thatch);
    const olive = palette(0x686e40, 0x7e804a, 0x9a9450);
    plantTufts(canvas, { ...thatch, count: 330, blades: 18, radius: 6, length: 19, width: 1.3, rise: 7, palette: olive });
    const tussock = palette(0x80804a, 0xa4965e, 0xc4b488);
    plantTufts(canvas, {
        ...thatch,
        count: 230,
        blades: 20,
        radius: 5,
        length: 32,
        width: 1,
        level: 1.5,
        rise: 7,
        palette: tussock,
    });
    canvas.occlude(8, 5);
}
