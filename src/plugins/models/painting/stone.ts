// The texture of boulders: grainy stone that has flaked and cracked, with lichens.
import { ease } from "../../../core/generation/arithmetic.js";
import { BUILT_IN_SOILS } from "../../../core/soil/builtIn/catalog.js";
import { encodeTextures, type PaintedTextures } from "./mips.js";
import { createNoise, createRoughNoise, Plates } from "./patterns.js";
import { mixPaint, paintOf } from "./picture.js";
import { paintSurface, type Surface } from "./relief.js";

const SIZE = 512;
const RUST = paintOf(0x82705a);
const PALE_LICHEN = paintOf(0xa9ae9a);
const YELLOW_LICHEN = paintOf(0x9c9650);
const DARK_LICHEN = paintOf(0x484840);

export function paintStone(): PaintedTextures {
    return encodeTextures(paintSurface(createStone(), SIZE, SIZE), [], 0);
}

function createStone(): Surface {
    const swells = createRoughNoise(4, 8, 1);
    const mottles = createRoughNoise(32, 32, 2);
    const grains = createNoise(256, 256, 3);
    const colonies = createRoughNoise(16, 16, 4);
    const zones = createNoise(4, 4, 5);
    const joints = new Plates(4, 6, 6);
    return (u, v) => {
        const swell = swells(u, v);
        const mottle = mottles(u, v);
        const grain = grains(u, v);
        const zone = zones(u, v);
        const colony = colonies(u, v) + 0.25 * mottle + 0.12 * grain;
        joints.read(u + 0.025 * swell + 0.004 * mottle, v + 0.004 * colony);
        const crack = ease(1 - joints.inside / 0.03) * ease(2 * zone + 0.3);
        // Sheets have flaked off along the contours of the swells.
        const sheets = 3 * (swell + 0.06 * mottle + 2);
        const ledge = Math.floor(sheets) + ease((sheets % 1) / 0.15);

        let paint = mixPaint(BUILT_IN_SOILS.rock.color, RUST, 0.3 * ease(swell));
        paint = mixPaint(paint, PALE_LICHEN, 0.7 * ease(9 * (colony + 0.3 * zone - 0.52)));
        paint = mixPaint(paint, DARK_LICHEN, 0.45 * ease(4 * (-colony - 0.4)));
        paint = mixPaint(paint, YELLOW_LICHEN, 0.7 * ease(9 * (mottle - 0.4 * zone + 0.2 * grain - 0.85)));
        return {
            paint,
            light: (1 + 0.08 * mottle + 0.1 * grain + 0.04 * joints.shade) * (1 - 0.45 * crack),
            height: 1.3 * ledge + 2 * swell + 1.1 * mottle + 0.25 * grain - 1.5 * crack,
        };
    };
}
