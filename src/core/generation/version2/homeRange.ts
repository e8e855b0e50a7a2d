// The mountains that every world has in view of its origin: a horseshoe of summits round the head of a vale, with spurs that
// run down into it. Lengths are layout units.
import { saturate } from "../arithmetic.js";

/** `ahead` is the distance from the origin towards the range, and `aside` is across that. The highest has a height of about 1. */
interface Summit {
    ahead: number;
    aside: number;
    height: number;
    /** The index of the summit that a ridge joins this one to. */
    joins: number;
}

const SUMMITS: readonly Summit[] = [
    { ahead: 900, aside: -30, height: 1.1, joins: 0 },
    { ahead: 720, aside: -600, height: 0.95, joins: 0 },
    { ahead: 190, aside: -900, height: 0.7, joins: 1 },
    { ahead: -420, aside: -1050, height: 0.36, joins: 2 },
    { ahead: 760, aside: 540, height: 0.93, joins: 0 },
    { ahead: 400, aside: 980, height: 0.66, joins: 4 },
    // The ends of the spurs.
    { ahead: 380, aside: -130, height: 0.42, joins: 0 },
    { ahead: 130, aside: 480, height: 0.34, joins: 4 },
    { ahead: -130, aside: -520, height: 0.3, joins: 2 },
    { ahead: 1380, aside: 60, height: 0.5, joins: 0 },
];
/** The distance from a ridge over which the ground falls by a height of 1. */
const REACH = 640;
/** How far a ridge sags for each unit of its length. */
const SAG = 0.00032;

/** Returns the height of the range at a point: about 1 on the highest summit, and 0 or less off the range. */
export function createHomeRange(random: () => number, headingX: number, headingZ: number): (x: number, z: number) => number {
    const hand = headingX < 0 ? 1 : -1;
    const summits = SUMMITS.map((summit) => {
        const ahead = summit.ahead + 140 * (random() - 0.5);
        const aside = hand * summit.aside + 200 * (random() - 0.5);
        const height = summit.height + 0.12 * (random() - 0.5);
        return { x: ahead * headingX + aside * headingZ, z: ahead * headingZ - aside * headingX, height };
    });
    const ridges = summits.slice(1).map(({ x, z, height }, index) => {
        const end = summits[SUMMITS[index + 1].joins];
        const runX = end.x - x;
        const runZ = end.z - z;
        const squared = runX * runX + runZ * runZ;
        return { x, z, height, runX, runZ, rise: end.height - height, perSquare: 1 / squared, sag: SAG * Math.sqrt(squared) };
    });
    return (x, z) => {
        let range = -1;
        for (const ridge of ridges) {
            const along = saturate(((x - ridge.x) * ridge.runX + (z - ridge.z) * ridge.runZ) * ridge.perSquare);
            const offX = x - ridge.x - along * ridge.runX;
            const offZ = z - ridge.z - along * ridge.runZ;
            const crest = ridge.height + along * ridge.rise - 4 * ridge.sag * along * (1 - along);
            range = Math.max(range, crest - Math.sqrt(offX * offX + offZ * offZ) / REACH);
        }
        return range;
    };
}
