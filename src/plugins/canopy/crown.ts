/** The outline of a tree at a scale of 1, as a solid of revolution. Lengths are metres. */
export interface Crown {
    height: number;
    radius: number;
    /** The height at which it is widest. */
    widestAt: number;
    /** The shape above that height, from 0 for a cone to 1 for a dome. */
    roundness: number;
}

const SLICES = 8;
/** A crown's outermost twigs cast little shade, so its radius is this share of their distance. */
const SOLID_SHARE = 0.8;
/** Slices that have this share of the greatest radius count as equally wide. */
const NEARLY = 0.98;
/** The mean radius of a cone, and of a dome, as a share of its greatest. */
const CONE_FULLNESS = 0.55;
const DOME_FULLNESS = 0.8;

/**
 * Fits a crown to a model that stands on its origin.
 * @param parts The x, y and z of each vertex, for each part of the model.
 */
export function fitCrown(parts: readonly ArrayLike<number>[]): Crown {
    let height = 1e-3;
    for (const positions of parts) {
        for (let at = 1; at < positions.length; at += 3) height = Math.max(height, positions[at]);
    }

    const radii = new Float64Array(SLICES).fill(-1);
    for (const positions of parts) {
        for (let at = 0; at < positions.length; at += 3) {
            const slice = Math.min(Math.max(Math.floor((SLICES * positions[at + 1]) / height), 0), SLICES - 1);
            radii[slice] = Math.max(radii[slice], Math.hypot(positions[at], positions[at + 2]));
        }
    }

    fillGaps(radii);
    const greatest = Math.max(...radii, 1e-3);
    const widest = Math.max(
        radii.findLastIndex((radius) => radius >= NEARLY * greatest),
        0,
    );
    const above = radii.subarray(widest);
    const fullness = above.reduce((sum, radius) => sum + radius, 0) / (above.length * greatest);
    const roundness = (fullness - CONE_FULLNESS) / (DOME_FULLNESS - CONE_FULLNESS);
    return {
        height,
        radius: SOLID_SHARE * greatest,
        widestAt: (height * (widest + 0.5)) / SLICES,
        roundness: Math.min(Math.max(roundness, 0), 1),
    };
}

/** A simple model may have no vertex in a slice, whose radius is then -1. Its sides run straight through such slices. */
function fillGaps(radii: Float64Array): void {
    for (let slice = 1; slice < SLICES; slice++) {
        const next = radii.findIndex((radius, index) => index >= slice && radius >= 0);
        const below = radii[slice - 1];
        if (next > slice && below >= 0) radii[slice] = below + (radii[next] - below) / (next - slice + 1);
    }
}
