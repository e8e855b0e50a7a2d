import type { Canvas } from "./canvas.js";
import { palette } from "./color.js";
import { shifted } from "./field.js";
import { scatterStones } from "./stones.js";

export function paintGravel(canvas: Canvas): void {
    const grain = canvas.noise({ columns: 64, gain: 0.9 });
    canvas.fill(0x787062);
    canvas.tint(grain, 0.2);
    const tints = palette(0x68696a, 0x858584, 0x8c8880, 0xa4a098, 0x868078, 0x988a76, 0x7e7466);
    const stones = { palette: tints, spread: 0.3, thickness: 0.45, bevel: 0.55, tilt: 0.55, stretch: 1.8 };
    scatterStones(canvas, { ...stones, count: 130, radius: [8, 15], level: [4, 7] });
    scatterStones(canvas, { ...stones, count: 1700, radius: [4.5, 10], level: [2, 7] });
    scatterStones(canvas, { ...stones, count: 4000, radius: [2.5, 6], level: [1, 4.5] });
    canvas.raise(grain, 0.18);
    canvas.tint(grain, 0.12);
    canvas.occlude(8, 3);
}

export function paintDirt(canvas: Canvas): void {
    const lumps = canvas.noise({ columns: 16, gain: 0.55 });
    const grain = canvas.noise({ columns: 64, gain: 1 });
    canvas.fill(0x705c46);
    canvas.raise(lumps, 2.2);
    const ground = canvas.height.slice();
    const earth = palette(0x68543e, 0x7c6850);
    const clods = { palette: earth, spread: 0.1, ground, density: shifted(lumps, 0.4), thickness: 0.6, bevel: 1, tilt: 0.3 };
    scatterStones(canvas, { ...clods, count: 500, radius: [4, 13], level: [-3, 0] });
    canvas.warp(grain, shifted(grain, 0.3), 1.2);
    scatterStones(canvas, { ...clods, count: 4500, radius: [1.2, 4.5], level: [0, 0.6] });
    const pebbles = { ...clods, palette: palette(0x645c54, 0x8c7a62, 0x8e8676), spread: 0.25, density: undefined, bevel: 0.7 };
    scatterStones(canvas, { ...pebbles, count: 1200, radius: [0.7, 2.4], level: [0, 1] });
    scatterStones(canvas, { ...pebbles, count: 170, radius: [2, 8], level: [0, 1] });
    canvas.raise(grain, 0.35);
    canvas.tint(grain, 0.1);
    canvas.tint(shifted(lumps, 0.7), 0.05, 0.06, 0.08);
    canvas.occlude(8, 3);
}
