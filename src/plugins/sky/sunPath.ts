// The sun's path on a spring day at a middle latitude. North is +z and east is +x in a left-handed scene.
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";

const LATITUDE = (40 * Math.PI) / 180;
const RADIANS_PER_HOUR = Math.PI / 12;

/** Writes the unit vector that points at the sun. It rises at 6, and sets at 18. */
export function directionAtHour(hour: number, isRightHanded: boolean, result: Vector3): Vector3 {
    const angle = (hour - 12) * RADIANS_PER_HOUR;
    const south = Math.cos(angle) * Math.sin(LATITUDE);
    return result.set(-Math.sin(angle), Math.cos(angle) * Math.cos(LATITUDE), isRightHanded ? south : -south);
}

/** The hour at which the sun stands as high as it does in `toSun`, on the same side of noon. */
export function hourAtDirection(toSun: Vector3): number {
    const cosine = Math.min(Math.max(toSun.y / Math.cos(LATITUDE), -1), 1);
    const fromNoon = Math.acos(cosine) / RADIANS_PER_HOUR;
    return toSun.x > 0 ? 12 - fromNoon : 12 + fromNoon;
}
