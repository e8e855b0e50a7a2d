import type { HeightGrid } from "../heightGrid.js";
import { reverseRows } from "../reverseRows.js";
import { measureRanges, type HeightRanges } from "./heightRanges.js";
import { centredLattice, type Lattice, type Samples } from "./lattice.js";
import { measureResiduals, type Residuals } from "./residuals.js";
import { smoothTerraces } from "./terraces.js";

/** A grid with all that is measured once over the whole of it. */
export interface PreparedGrid {
    lattice: Lattice;
    samples: Samples;
    residuals: Residuals;
    ranges: HeightRanges;
}

/** `isTopDown` says that the first row lies at +z. The lattice runs towards +z, so the rows are then reversed, in place. */
export function prepareGrid(grid: HeightGrid, isTopDown: boolean): PreparedGrid {
    const { heights, columns, rows } = grid;
    if (isTopDown) reverseRows(heights, rows);
    const lattice = centredLattice(columns, rows, grid.width, grid.depth);
    return {
        lattice,
        samples: { heights, ...smoothTerraces(grid, Math.min(lattice.cellX, lattice.cellZ)) },
        ranges: measureRanges(heights, columns, rows),
        residuals: measureResiduals(heights, columns, rows, Math.max(lattice.cellX, lattice.cellZ)),
    };
}
