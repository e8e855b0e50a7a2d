// The beds of the roads and sites that lie beneath a road in the list.
import { isInRing, SEGMENT_SIZE, SegmentTable, type PackedPiece } from "../../../../core/heightfield/layers/bedSegments.js";
import type { BedLayer } from "../../../../core/heightfield/layers/heightLayer.js";
import { NearSegments } from "../../../../core/heightfield/layers/nearSegments.js";
import type { Lattice } from "../../../../core/heightfield/lattice.js";
import { boxAround, type Place } from "../../geometry/points.js";
import type { Solved } from "../../model/featureKind.js";
import { PieceIndex } from "../../model/pieceIndex.js";
import { layerOfSite, type SolvedSite } from "../site/site.js";
import { layersOfRoad } from "./pieces.js";
import type { RoadSpec, SolvedRoad } from "./road.js";

/** What a bed says of one place. Beyond its edge, its surface is carried on. */
export interface BedReading {
    readonly beyondEdge: number;
    readonly height: number;
}

/** The part of one road or site that lies near some place. */
export class NearBed {
    public constructor(
        public readonly segments: NearSegments,
        /** Its outline, if it is a site. */
        private readonly _ring: BedLayer | undefined,
        public readonly maxGrade: number,
    ) {}

    public read({ x, z }: Place): BedReading {
        const { segments } = this;
        segments.measure(x, z, Infinity);
        const isInside = this._ring && isInRing(this._ring, x, z);
        return { beyondEdge: isInside ? -1 : segments.beyonds[segments.nearest], height: segments.heightAt(x, z) };
    }
}

interface Piece {
    readonly box: BedLayer["box"];
    readonly layer: BedLayer;
    /** The index of its feature among the neighbours. */
    readonly owner: number;
    packed?: PackedPiece;
}

export class EarlierBeds {
    private readonly _index = new PieceIndex<Piece>();
    private readonly _table = new SegmentTable();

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
        const table = this._table;
        const beds = new Map<number, NearBed>();
        for (const piece of this._index.within(boxAround([place], range)).sort((a, b) => a.owner - b.owner)) {
            const { layer, owner } = piece;
            // A surface is carried on as far as the margin, and a junction needs it all across the later road.
            piece.packed ??= table.add({ ...layer, style: { ...layer.style, margin: range } });
            const ring = layer.isRing ? layer : undefined;
            const isInside = ring && isInRing(ring, place.x, place.z);
            for (let segment = piece.packed.start; segment < piece.packed.end; segment += SEGMENT_SIZE) {
                if (!isInside && table.beyondEdge(segment, place.x, place.z) >= range) continue;
                const { maxGrade = 0 } = this._neighbours[owner].spec as Partial<RoadSpec>;
                if (!beds.has(owner)) beds.set(owner, new NearBed(new NearSegments(table), ring, maxGrade));
                beds.get(owner)!.segments.add(segment, false);
            }
        }
        return [...beds.values()];
    }
}

function layersOf(neighbour: Solved, lattice: Lattice): BedLayer[] {
    const { kind } = neighbour.spec;
    if (kind === "road") return layersOfRoad((neighbour as SolvedRoad).spec, (neighbour as SolvedRoad).solution, lattice);
    return kind === "site" ? [layerOfSite((neighbour as SolvedSite).spec, (neighbour as SolvedSite).solution, lattice)] : [];
}
