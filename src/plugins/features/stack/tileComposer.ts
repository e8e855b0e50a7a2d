import type { Footprint } from "../../../core/box.js";
import { editsIn, rangeOf, type SampleRange } from "../../../core/heightfield/heightEdits.js";
import type { EditableField } from "../../../core/heightfield/heightField.js";
import type { Lattice, SampleWindow, Samples } from "../../../core/heightfield/lattice.js";
import { applyLayers } from "../../../core/heightfield/layers/applyLayers.js";
import type { StackedLayers } from "../../../core/heightfield/layers/heightLayer.js";
import { composeWindow } from "../../../core/heightfield/stack/composeWindow.js";
import { withoutKeptImages } from "../../../core/heightfield/stack/keptImages.js";
import type { FieldLayers, Overlay } from "../../../core/heightfield/stack/overlay.js";
import { composeTiles, countSamples, type ComposedTiles, type TileJob } from "./composeTiles.js";
import type { ComposedTile, KeptTiles } from "./keptTiles.js";
import type { LayerList } from "./layerList.js";

/** What a field asks of the layers, all of which runs on the main thread, and the jobs for the tiles that it keeps. */
export class TileComposer implements FieldLayers {
    public constructor(
        private readonly _field: EditableField,
        private readonly _list: LayerList,
        private readonly _kept: KeptTiles,
    ) {}

    public over(area: SampleWindow): StackedLayers | undefined {
        return this._layersOver(rangeOf(area));
    }

    public slimFor(worker: object, { layers }: Overlay): void {
        layers?.set("layers", withoutKeptImages(layers.get("layers")!, worker));
    }

    public compose(heights: Float32Array, area: SampleWindow): void {
        composeWindow(heights, area, this._field.lattice, this._field.edits, this.over(area));
    }

    public layUnderSculpting(heights: Float32Array, area: SampleWindow): void {
        const layers = this.over(area)?.underSculpting;
        if (layers?.length) applyLayers(heights, area, this._field.lattice, layers);
    }

    public layAgain(range: SampleRange): void {
        if (!this._layersOver(range)) return;
        const tiles = new Set<unknown>();
        this._kept.collect(range, tiles);
        for (const tile of tiles) {
            const job = this.jobFor(tile);
            if (job.layers) this._kept.show(tile, this.composeNow(tile, job));
        }
    }

    public clearBeds(samples: Samples, area: SampleWindow): void {
        this._kept.clearBeds(samples, area);
    }

    public jobFor(tile: unknown): TileJob {
        const range = this._kept.rangeOf(tile);
        return { range, edits: editsIn(this._field.edits, range), layers: this._layersOver(range) };
    }

    public composeNow(tile: unknown, job = this.jobFor(tile)): ComposedTile {
        const composed = composeTiles(this._field.lattice, [job], this._kept.readSource(tile).slice());
        return splitTiles(composed, [job])[0];
    }

    private _layersOver(range: SampleRange): StackedLayers | undefined {
        if (this._list.isEmpty) return undefined;
        const layers = this._list.within(footprintOf(range, this._field.lattice, 0));
        return layers.underSculpting.length + layers.overSculpting.length > 0 ? layers : undefined;
    }
}

/** The rectangle of some samples, and of `margin` more on each side. */
export function footprintOf({ left, right, near, far }: SampleRange, lattice: Lattice, margin: number): Footprint {
    const { originX, originZ, cellX, cellZ } = lattice;
    return {
        minX: originX + (left - margin) * cellX,
        maxX: originX + (right + margin) * cellX,
        minZ: originZ + (near - margin) * cellZ,
        maxZ: originZ + (far + margin) * cellZ,
    };
}

export function splitTiles({ heights, levelled, depths }: ComposedTiles, jobs: readonly TileJob[]): ComposedTile[] {
    let end = 0;
    return jobs.map(({ range }, index) => {
        const start = end;
        end += countSamples(range);
        return {
            heights: heights.subarray(start, end),
            levelled: levelled.subarray(start, end),
            depth: depths[index],
        };
    });
}
