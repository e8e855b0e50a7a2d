import { rangeOver } from "../../../../core/heightfield/heightEdits.js";
import type { Lattice } from "../../../../core/heightfield/lattice.js";
import { boxAround, type Place } from "../../geometry/points.js";
import { isInPolygon } from "../../geometry/polygon.js";
import type { Surroundings } from "../../model/solver.js";
import { DEEP_EARTHWORK, diagonalOf, inMetres, reachFor } from "../banks.js";
import type { SiteSolution, SiteSpec } from "./site.js";

/** A site of up to this many samples along a side reads them all. */
const ALL_READ = 256;
/** A larger one reads this many along each side, since generating all its ground would be slow. */
const SPARSELY_READ = 32;

export async function solveSite(spec: SiteSpec, { ground }: Surroundings): Promise<SiteSolution> {
    const { lattice } = ground;
    const { places, isSparse } = samplesIn(spec.points, lattice);
    // A site that is smaller than a cell may hold no sample.
    const probes = places.length > 0 ? places : spec.points;
    const margin = diagonalOf(lattice);
    await ground.loadAsync(isSparse ? probes.map((place) => boxAround([place], margin)) : [boxAround(probes, margin)]);
    const heights = Float64Array.from(probes, ({ x, z }) => ground.heightAt(x, z)).filter((height) => !Number.isNaN(height));
    if (heights.length === 0)
        return {
            y: spec.y ?? 0,
            reach: reachFor(spec, lattice, 0, 0),
            warnings: ["The site lies wholly off the ground, so it levels nothing."],
        };

    heights.sort();
    const median = (heights[heights.length >> 1] + heights[(heights.length - 1) >> 1]) / 2;
    const y = spec.y ?? Math.fround(median);
    const cut = (heights[heights.length - 1] - y) * spec.heightScale;
    const fill = (y - heights[0]) * spec.heightScale;
    const warnings = [];
    if (cut > DEEP_EARTHWORK) warnings.push(`The site cuts ${inMetres(cut)} deep. Raise it, or split it into terraces.`);
    if (fill > DEEP_EARTHWORK)
        warnings.push(`The site stands on a bank ${inMetres(fill)} high. Lower it, or split it into terraces.`);
    return { y, reach: reachFor(spec, lattice, cut / spec.heightScale, fill / spec.heightScale), warnings };
}

function samplesIn(ring: readonly Place[], lattice: Lattice): { places: Place[]; isSparse: boolean } {
    const range = rangeOver(lattice, boxAround(ring, 0));
    if (!range) return { places: [], isSparse: true };
    const columns = range.right - range.left + 1;
    const rows = range.far - range.near + 1;
    const isSparse = Math.max(columns, rows) > ALL_READ;
    const columnStep = isSparse ? Math.ceil(columns / SPARSELY_READ) : 1;
    const rowStep = isSparse ? Math.ceil(rows / SPARSELY_READ) : 1;
    const places: Place[] = [];
    for (let row = range.near + (rowStep >> 1); row <= range.far; row += rowStep) {
        for (let column = range.left + (columnStep >> 1); column <= range.right; column += columnStep) {
            const place = { x: lattice.originX + column * lattice.cellX, z: lattice.originZ + row * lattice.cellZ };
            if (isInPolygon(ring, place)) places.push(place);
        }
    }
    return { places, isSparse };
}
