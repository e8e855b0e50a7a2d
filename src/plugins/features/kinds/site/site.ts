// The forms of a site, in the terrain's own space.
import { bedPiece } from "../../../../core/heightfield/layers/bedPieces.js";
import type { BedLayer } from "../../../../core/heightfield/layers/heightLayer.js";
import type { Lattice } from "../../../../core/heightfield/lattice.js";
import type { Place } from "../../geometry/points.js";
import type { Solution, Solved, Spec } from "../../model/featureKind.js";
import { styleOf, type Banks } from "../banks.js";

export interface SiteSpec extends Spec, Banks {
    readonly kind: "site";
    readonly points: readonly Place[];
    /** Null for the median height of the ground. */
    readonly y: number | null;
    readonly soil: string | null;
}

export interface SiteSolution extends Solution {
    readonly y: number;
    /** How far its banks need to reach. */
    readonly reach: number;
}

export type SolvedSite = Solved<SiteSpec, SiteSolution>;

/** A site's banks leave earlier sites and roads alone, but all the ground inside it is levelled. */
export function layerOfSite(spec: SiteSpec, { y, reach }: SiteSolution, lattice: Lattice): BedLayer {
    const corners = [...spec.points, spec.points[0]].map(({ x, z }) => ({ x, z, y, halfWidth: 0, reach }));
    return { ...bedPiece(corners, styleOf(spec, lattice, "banks")), isRing: true };
}
