// The beds of the roads and sites that lie beneath a road in the list.
import { blendedHeight, segmentsOf, type BedSegment } from "../../../../core/heightfield/layers/bedSegments.js";
import type { BedLayer } from "../../../../core/heightfield/layers/heightLayer.js";
import { BED_BLEND, isInside } from "../../../../core/heightfield/layers/layBed.js";
import type { Lattice } from "../../../../core/heightfield/lattice.js";
import { boxAround, type Place } from "../../geometry/points.js";
import type { Solved } from "../../model/featureKind.js";
import { PieceIndex } from "../../model/pieceIndex.js";
import { layerOfSite, type SolvedSite } from "../site/site.js";
import { layersOfRoad } from "./pieces.js";
import type { SolvedRoad } from "./road.js";

/** What a bed says of one place. Beyond its edge, its surface is carried on. */
export interface BedReading {
    readonly beyondEdge: number;
    readonly height: number;
}

/** The part of one road or site that lies near some place. */
export class NearBed {
    public constructor(
        private readonly _segments: readonly BedSegment[],
        public readonly maxGrade: number,
    ) {}

    public read({ x, z }: Place): BedReading {
        const segments = this._segments;
        if (segments[0].layer.isRing && isInside(segments, x, z)) return { beyondEdge: -1, height: segments[0].lowest };
        let beyondEdge = Infinity;
        for (const segment of segments) {
            segment.measure(x, z);
            beyondEdge = Math.min(beyondEdge, segment.beyondEdge);
        }
        return { beyondEdge, height: blendedHeight(segments, segments.length, beyondEdge, BED_BLEND) };
    }
}

interface Piece {
    readonly box: BedLayer["box"];
    readonly layer: BedLayer;
    /** The index of its feature among the neighbours. */
    readonly owner: number;
    segments?: BedSegment[];
}

export class EarlierBeds {
    private readonly _index = new PieceIndex<Piece>();

    public constructor(
        private readonly _neighbours: readonly Solved[],
        lattice: Lattice,
    ) {
        _neighbours.forEach((neighbour, owner) => {
            for (const layer of layersOf(neighbour, lattice)) this._index.add({ box: layer.box, layer, owner });
        });
    }

    /** The beds whose edges come within `range` of a place, the earliest first. */
    public near(place: Place, range: number): NearBed[] {
        if (this._index.isEmpty) return [];
        const byOwner = new Map<number, BedSegment[]>();
        for (const piece of this._index.within(boxAround([place], range))) {
            piece.segments ??= segmentsOf(piece.layer);
            const near = piece.segments.filter((segment) => {
                segment.measure(place.x, place.z);
                return piece.layer.isRing || segment.beyondEdge < range;
            });
            if (near.length > 0) byOwner.set(piece.owner, [...(byOwner.get(piece.owner) ?? []), ...near]);
        }
        const owners = [...byOwner.keys()].sort((a, b) => a - b);
        return owners.map(
            (owner) => new NearBed(byOwner.get(owner)!, (this._neighbours[owner] as SolvedRoad).spec.maxGrade ?? 0),
        );
    }
}

function layersOf(neighbour: Solved, lattice: Lattice): BedLayer[] {
    const { kind } = neighbour.spec;
    if (kind === "road") return layersOfRoad((neighbour as SolvedRoad).spec, (neighbour as SolvedRoad).solution, lattice);
    return kind === "site" ? [layerOfSite((neighbour as SolvedSite).spec, (neighbour as SolvedSite).solution, lattice)] : [];
}
