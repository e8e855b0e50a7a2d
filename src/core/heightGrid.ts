/** If a map's heights span more than this many metres, which is half the Earth's radius, the file was misread. */
export const LARGEST_RELIEF = 3e6;

/** A rectangle of heights, in the order of an image: row 0 is the top of the picture. */
export interface HeightGrid {
    /** Metres, row by row. NaN is a hole; every other value is finite. */
    heights: Float32Array;
    columns: number;
    rows: number;
    /** Metres from the first column to the last. */
    width: number;
    /** Metres from the first row to the last. */
    depth: number;
    /** Metres between two neighbouring values that the file could store (1/255 of the range in an 8-bit image); 0 for floats. */
    step: number;
}

/** Heights row by row, the first row being the top of the picture. NaN is a hole. */
export interface HeightArray {
    heights: ArrayLike<number>;
    columns: number;
    rows: number;
}
