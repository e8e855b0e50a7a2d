// A slope as survey tools write it: 20 cm between vertices, with east, north and height for x, y and z.
export const UTM = [512345.678, 5213456.789, 1234.5];
export const SIDE = 41;

export const heightAt = (column, row) => 0.04 * column + 0.3 * Math.sin(column / 3) * Math.cos(row / 5);

/** `points` are east, north and height. `faces` are anticlockwise from above. */
export function survey([east, north, base] = [0, 0, 0], side = SIDE, height = heightAt) {
    const cells = [...Array(side * side).keys()].map((at) => [at % side, Math.floor(at / side)]);
    const points = cells.map(([column, row]) => [east + 0.2 * column, north + 0.2 * row, base + height(column, row)]);
    const faces = cells.flatMap(([column, row], at) =>
        column < side - 1 && row < side - 1
            ? [
                  [at, at + 1, at + side],
                  [at + 1, at + side + 1, at + side],
              ]
            : [],
    );
    return { points, faces };
}

export const toYUp = ([east, north, height]) => [east, height, -north];

/** Points away from the rim, where a query could miss by a rounding. */
export const innerPoints = (points, side = SIDE) =>
    points.filter((_, at) => at % side > 0 && at % side < side - 1 && at > side && at < side * (side - 1) && at % 7 === 0);

export const worstOf = (errors) => Math.max(...errors.map(Math.abs));
