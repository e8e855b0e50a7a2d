import type { HeightGrid } from "../heightGrid.js";
import { centredLattice, type Lattice, type Samples } from "./lattice.js";
import { measureResiduals, type Residuals } from "./residuals.js";
import { smoothTerraces } from "./terraces.js";

/** A grid with all that is measured once over the whole of it. */
export interface PreparedGrid {
    lattice: Lattice;
    samples: Samples;
    residuals: Residuals;
}

/** `reverseRows` turns an image's top-down rows into the lattice's order, which runs towards +z. It works in place. */
export function prepareGrid(grid: HeightGrid, reverseRows: boolean): PreparedGrid {
    const { heights, columns, rows } = grid;
    if (reverseRows) {
        const spare = new Float32Array(columns);
        for (let top = 0, bottom = (rows - 1) * columns; top < bottom; top += columns, bottom -= columns) {
            spare.set(heights.subarray(top, top + columns));
            heights.copyWithin(top, bottom, bottom + columns);
            heights.set(spare, bottom);
        }
    }
    const lattice = centredLattice(columns, rows, grid.width, grid.depth);
    return {
        lattice,
        samples: { heights, ...smoothTerraces(grid, Math.min(lattice.cellX, lattice.cellZ)) },
        residuals: measureResiduals(heights, columns, rows, Math.max(lattice.cellX, lattice.cellZ)),
    };
}
