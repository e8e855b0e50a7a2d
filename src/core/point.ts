/** A point in the terrain's own space. */
export interface Point {
    x: number;
    y: number;
    z: number;
}
