// What every version of the landscape is given. Layout units are metres at the default feature size.

/** Height of an uplift of 1, before carving, in layout units. */
export const UPLIFT = 500;

/** The checked parameters of one world. */
export interface World {
    seed: number;
    /** Half the side of the island's square in layout units, or Infinity. */
    halfWidth: number;
    mountains: number;
    ruggedness: number;
    /** Metres of height for each layout unit, in the hills and on the plains. */
    reliefScale: number;
    plainScale: number;
    /** The height of the open sea's bed, in metres. */
    seaBed: number;
}

/** Points that share their z and are shaped together. The heights are in metres, and the rest in layout units. */
export interface Run {
    count: number;
    x: Float64Array;
    z: number;
    /** The distance between samples. Detail that is too fine for it fades out. */
    step: number;
    heights: Float64Array;
}
