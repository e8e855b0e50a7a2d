import { TerrainError } from "../../../core/terrainError.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import type { FeatureFrame } from "../model/featureKind.js";

const TILT_TOLERANCE = 1e-5;

/** The frame of a terrain that has this world matrix. Only its rotation about Y counts. */
export function frameOf({ ground, soils, node }: TerrainContext, m: readonly number[]): FeatureFrame {
    const determinant = m[0] * m[10] - m[2] * m[8];
    return {
        lattice: ground.heights?.lattice,
        soilNames: soils.names,
        isRightHanded: node.getScene().useRightHandedSystem,
        levelScale: leastLevelScaleOf(m),
        heightScale: m[5],
        toLocal(point) {
            const x = point.x - m[12];
            const z = point.z - m[14];
            // Adding 0 turns -0 into 0, which is what a save would make of it.
            return {
                x: (x * m[10] - z * m[8]) / determinant + 0,
                y: (point.y - m[13]) / m[5] + 0,
                z: (z * m[0] - x * m[2]) / determinant + 0,
            };
        },
        toWorld: ({ x, y, z }) => ({ x: x * m[0] + z * m[8] + m[12], y: y * m[5] + m[13], z: x * m[2] + z * m[10] + m[14] }),
    };
}

/** The terrain's world matrix, as it is now. */
export function worldMatrixOf({ shading: { space } }: TerrainContext): number[] {
    space.refresh();
    return [...space.toWorld.m];
}

export function checkUpright(m: readonly number[]): void {
    const isUpright = m[5] > 0 && Math.abs(m[1]) + Math.abs(m[9]) < TILT_TOLERANCE * leastLevelScaleOf(m);
    if (!isUpright) throw new TerrainError("The terrain is tilted. It takes features only while it is rotated about Y alone.");
}

/**
 * Where the scales along x and z differ, the smaller keeps a road at least as wide and as gentle as asked. It is rounded, since
 * the matrix holds 32-bit floats, and a mere rotation must have a scale of exactly 1.
 */
function leastLevelScaleOf(m: readonly number[]): number {
    const alongX = m[0] * m[0] + m[2] * m[2];
    const alongZ = m[8] * m[8] + m[10] * m[10];
    const shear = m[0] * m[8] + m[2] * m[10];
    const gap = (alongX - alongZ) / 2;
    const scale = Math.sqrt((alongX + alongZ) / 2 - Math.sqrt(gap * gap + shear * shear));
    return Number(scale.toPrecision(6));
}
