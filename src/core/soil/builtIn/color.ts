/** Red, green and blue in linear light. */
export type Color = readonly [number, number, number];

/** The linear light of an sRGB byte. */
export function decodeByte(byte: number): number {
    return byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4;
}

/** From sRGB written as 0xRRGGBB. */
export function decodeColor(hex: number): Color {
    return [decodeByte(hex >> 16), decodeByte((hex >> 8) & 255), decodeByte(hex & 255)];
}

export function palette(...hexes: number[]): Color[] {
    return hexes.map(decodeColor);
}

/** Steps of linear light in an encoding table: enough to reach every sRGB byte. */
export const LIGHT_STEPS = 4096;

/** The nearest sRGB byte for each step of linear light. */
export function createEncodingTable(): Uint8Array {
    const table = new Uint8Array(LIGHT_STEPS);
    for (let byte = 1; byte < 256; byte++) table.fill(byte, Math.round(decodeByte(byte - 0.5) * LIGHT_STEPS));
    return table;
}
