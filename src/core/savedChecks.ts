import { TerrainError } from "./terrainError.js";

export function check(isValid: unknown, what: string): asserts isValid {
    if (!isValid) throw new TerrainError(`The save is damaged: its ${what} are not valid.`);
}

export const isArrayOf = (value: unknown, type: string): boolean => Object.prototype.toString.call(value) === `[object ${type}]`;
