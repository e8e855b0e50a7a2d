import { plantTufts } from "./blades.js";
import type { Canvas } from "./canvas.js";
import { palette } from "./color.js";
import { scatterStones } from "./stones.js";

export function paintGrass(canvas: Canvas): void {
    const vigor = canvas.noise({ columns: 16, gain: 0.8, octaves: 2 });
    const greens = palette(0x44683a, 0x517632, 0x648436, 0x74903c, 0x8e9c48);
    canvas.fill(0x34401f);
    const turf = { count: 1500, blades: 8, radius: 8, length: 17, width: 1.6, level: 0, rise: 4, palette: greens, vigor };
    plantTufts(canvas, turf);
    plantTufts(canvas, { ...turf, count: 420, blades: 22, radius: 5, length: 30, level: 1.5, rise: 7 });
    const dead = palette(0x7c6c40, 0xa39a5c, 0xbdb27c);
    plantTufts(canvas, { ...turf, count: 400, blades: 2, length: 30, width: 1, level: 3, palette: dead });
    // Three short, broad blades from one root read as a clover leaf.
    const clover = palette(0x4c7c44, 0x689450);
    plantTufts(canvas, { ...turf, count: 260, blades: 5, radius: 1, length: 6, width: 4, level: 5.5, rise: 1, palette: clover });
    canvas.occlude(16, 5);
}

export function paintDryGrass(canvas: Canvas): void {
    const vigor = canvas.noise({ columns: 16, gain: 0.8, octaves: 2 });
    canvas.fill(0x6b5a40);
    canvas.tint(canvas.noise({ columns: 64, gain: 1.2 }), 0.2);
    const grit = palette(0x5c4c38, 0x968a76);
    scatterStones(canvas, { count: 500, radius: [1, 4], palette: grit, spread: 0.2, level: [0, 0], thickness: 0.5, bevel: 1, tilt: 0 });
    const straw = palette(0x857048, 0xa89562, 0xc4b484);
    const thatch = { count: 1100, blades: 6, radius: 10, length: 24, width: 1.1, level: 0.5, rise: 2, palette: straw, vigor };
    plantTufts(canvas, thatch);
    const olive = palette(0x667038, 0x7e8244, 0x9a9450);
    plantTufts(canvas, { ...thatch, count: 260, blades: 22, radius: 4, length: 22, width: 1.4, rise: 6, palette: olive });
    const tussock = palette(0x8c8a48, 0xb4a260, 0xd0be88);
    plantTufts(canvas, { ...thatch, count: 170, blades: 34, radius: 4, length: 36, level: 2, rise: 7, palette: tussock });
    canvas.occlude(16, 6);
}
