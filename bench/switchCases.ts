// How much of the picture jumps when a chunk changes level, beside how much moves in one frame anyway.
import { contextOf } from "./context.js";
import { createOursAsync, openStageAsync, type SceneOptions } from "./lodCases.js";
import { heightNear, type BenchMap } from "./maps.js";

/** Metres flown in a frame, at 50 m/s and 60 Hz. */
const FRAME_STEP = 50 / 60;
/** The switches of this many frames are taken as one. */
const FRAMES_A_STOP = 12;
/** A pixel has jumped if a channel differs by more than this, out of 255. */
const VISIBLE_CHANGE = 8;

/** Shares of the picture that change between sky and ground, and that change in colour. */
interface Change {
    outline: number;
    light: number;
}

export interface SwitchReport {
    switches: number;
    /** The most at any switch. */
    worst: Change;
    /** From one frame's motion, at the switch that changed the light most. */
    motion: Change;
}

function compare(before: Uint8ClampedArray, after: Uint8ClampedArray): Change {
    const isSky = (pixels: Uint8ClampedArray, at: number): boolean =>
        pixels[at] > 250 && pixels[at + 1] < 5 && pixels[at + 2] > 250;
    const change = { outline: 0, light: 0 };
    for (let at = 0; at < before.length; at += 4) {
        const differs = (channel: number): boolean => Math.abs(before[at + channel] - after[at + channel]) > VISIBLE_CHANGE;
        if (isSky(before, at) !== isSky(after, at)) change.outline += 4 / before.length;
        else if (differs(0) || differs(1) || differs(2)) change.light += 4 / before.length;
    }
    return change;
}

/** A level flight towards the map's middle, `clearance` metres over the highest ground on the way. Returns each frame's view. */
function flightOver(map: BenchMap, frames: number, clearance: number): (frame: number) => [number[], number[]] {
    const placeAt = (frame: number): number[] => [
        -0.3 * map.width + 0.6 * frame * FRAME_STEP,
        -0.4 * map.width + 0.8 * frame * FRAME_STEP,
    ];
    const ground = Array.from({ length: frames }, (_, frame) => heightNear(map, placeAt(frame)[0], placeAt(frame)[1]));
    const y = Math.max(...ground) + clearance;
    return (frame) => {
        const [x, z] = placeAt(frame);
        return [
            [x, y, z],
            [x + 600, y - 200, z + 800],
        ];
    };
}

/** At each stop of a flight, compares the levels of the last stop with those that settle there, through the same camera. */
export async function levelSwitches(options: SceneOptions & { stops: number; clearance: number }): Promise<SwitchReport> {
    const { map, stage } = await openStageAsync(options);
    const viewAt = flightOver(map, options.stops * FRAMES_A_STOP, options.clearance);
    stage.look(viewAt(0));
    // Freezing the levels would empty the near cache, and that change would be counted too.
    const terrain = await createOursAsync(map, stage, { ...options.settings, nearCacheMB: 0 });
    const { renderer } = contextOf(terrain);
    await stage.settleAsync(terrain);
    const report: SwitchReport = { switches: 0, worst: { outline: 0, light: 0 }, motion: { outline: 0, light: 0 } };
    for (let stop = 1; stop <= options.stops; stop++) {
        renderer.isLodFrozen = true;
        stage.look(viewAt(stop * FRAMES_A_STOP));
        const before = stage.picture();
        const { revision } = renderer.tree;
        renderer.isLodFrozen = false;
        await terrain.whenSettledAsync();
        if (renderer.tree.revision === revision) continue;
        const after = stage.picture();
        const change = compare(before, after);
        if (change.outline + change.light === 0) continue;
        report.switches++;
        report.worst.outline = Math.max(report.worst.outline, change.outline);
        if (change.light <= report.worst.light) continue;
        report.worst.light = change.light;
        renderer.isLodFrozen = true;
        stage.look(viewAt(stop * FRAMES_A_STOP + 1));
        report.motion = compare(after, stage.picture());
    }
    return report;
}
