import { SOIL_GUTTER, SOIL_TEXELS } from "../core/heightfield/levels.js";
import type { Point } from "../core/point.js";
import type { SoilLayer, SurfaceLayer } from "../core/tree/chunkData.js";
import type { NodeList } from "../core/tree/nodeList.js";
import type { PageOnGpu } from "../material/chunkShading.js";
import type { SceneChunk } from "../rendering/sceneChunk.js";
import { pageMetres, type CachePage } from "./cachePage.js";

/** No gutter is wider than this share of its page. */
const WIDEST_GUTTER = 1 / 8;
/** Edited ground is cached again after this many frames without a change. The steps of a dragged feature are closer. */
const REST_FRAMES = 16;

/** A soil page, and the ground that is its own, along the terrain's axes in world metres. */
export interface SoilSource {
    readonly soil: PageOnGpu<SoilLayer>;
    /** With a colour map, the page that has the far colour. */
    readonly surface: PageOnGpu<SurfaceLayer> | undefined;
    readonly revision: number;
    readonly minX: number;
    readonly maxX: number;
    readonly minZ: number;
    readonly maxZ: number;
    /** The numbers of the updates that first and last saw it. */
    readonly addedAt: number;
    seenAt: number;
}

/** The soil pages that the cache's pages are filled from. Sculpting, paint and rules all reach the cache by changing these. */
export class SoilSources {
    private readonly _sources = new Map<PageOnGpu<SoilLayer>, SoilSource>();
    private _updates = 0;

    public constructor(
        private readonly _scale: Point,
        /** Called for each soil page that comes, goes or changes. */
        private readonly _onChange: (source: SoilSource) => void,
    ) {}

    public get isEmpty(): boolean {
        return this._sources.size === 0;
    }

    /** Takes the soil pages of the chunks that are drawn now. */
    public update(chosen: NodeList): void {
        this._updates++;
        for (let index = 0; index < chosen.length; index++) {
            const chunk = chosen.at(index).chunk as SceneChunk;
            const { soil } = chunk;
            if (!soil) continue;
            const surface = chunk.terrain.soils.hasColorMap ? chunk.surface : undefined;
            const known = this._sources.get(soil);
            const source = known?.revision === soil.revision && known.surface === surface ? known : this._add(soil, surface);
            source.seenAt = this._updates;
        }
        for (const source of this._sources.values()) {
            if (source.seenAt === this._updates) continue;
            this._sources.delete(source.soil);
            this._onChange(source);
        }
    }

    /** A drag changes the same ground again and again, and caching it each time would cost more than it saves. */
    public isBeingEdited(soil: PageOnGpu<SoilLayer>): boolean {
        const source = this._sources.get(soil);
        return source !== undefined && source.revision > 0 && this._updates < source.addedAt + REST_FRAMES;
    }

    public under(page: CachePage): SoilSource[] {
        return [...this._sources.values()].filter((source) => liesUnder(source, page));
    }

    public clear(): void {
        this._sources.clear();
    }

    private _add(soil: PageOnGpu<SoilLayer>, surface: SoilSource["surface"]): SoilSource {
        const { x, z, width, depth } = soil.page;
        const margin = SOIL_GUTTER / (SOIL_TEXELS + 2 * SOIL_GUTTER);
        const source = {
            soil,
            surface,
            revision: soil.revision,
            minX: (x + margin * width) * this._scale.x,
            maxX: (x + (1 - margin) * width) * this._scale.x,
            minZ: (z + margin * depth) * this._scale.z,
            maxZ: (z + (1 - margin) * depth) * this._scale.z,
            addedAt: this._updates,
            seenAt: 0,
        };
        this._sources.set(soil, source);
        this._onChange(source);
        return source;
    }
}

/** Whether a page, or its gutter, shows any of a source's ground. */
export function liesUnder({ minX, maxX, minZ, maxZ }: SoilSource, { level, column, row }: CachePage): boolean {
    const side = pageMetres(level);
    const overlaps = (index: number, from: number, to: number): boolean =>
        (index - WIDEST_GUTTER) * side < to && (index + 1 + WIDEST_GUTTER) * side > from;
    return overlaps(column, minX, maxX) && overlaps(row, minZ, maxZ);
}
