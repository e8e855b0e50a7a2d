import { detectFormat } from "../core/formats/detect.js";
import { validateHeightmapOptions, type HeightmapOptions } from "../core/formats/options.js";
import { checkGridSize } from "../core/formats/raster.js";
import type { Ground } from "../core/ground.js";
import { GridField } from "../core/heightfield/gridField.js";
import { HeightfieldGround } from "../core/heightfield/heightfieldGround.js";
import { describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { chunkBuilderOn } from "../workers/chunkBuilder.js";
import type { HeightmapContent, HeightmapWorker } from "../workers/heightmap.worker.js";
import { moved } from "../workers/messages.js";
import type { DecoderWorker } from "../workers/serveDecoder.js";
import { openPoolAsync } from "../workers/workerPool.js";
import { copyGentlyAsync, loadBytesAsync } from "./loadBytes.js";
import { TerrainSource, type SourceContext } from "./terrainSource.js";

/** Heights row by row, the first row being the top of the picture. NaN is a hole. */
export interface HeightArray {
    heights: ArrayLike<number>;
    columns: number;
    rows: number;
}

export type HeightmapInput = string | URL | Blob | ArrayBuffer | ArrayBufferView | HeightArray;

const HEAVY_DECODERS = {
    jpeg: () => import("../workers/embedded/jpeg.js"),
    geotiff: () => import("../workers/embedded/geotiff.js"),
    exr: () => import("../workers/embedded/exr.js"),
};

/** Ground from an image, an elevation file or an array. It is held in memory whole, and is exact everywhere. */
export class HeightmapSource extends TerrainSource {
    /** Nothing is read or checked until a terrain is created, and the caller's data is never changed. */
    public constructor(
        public readonly input: HeightmapInput,
        public readonly options: HeightmapOptions = {},
    ) {
        super();
    }

    /** @internal */
    public override async _openAsync(context: SourceContext): Promise<Ground> {
        validateHeightmapOptions(this.options);
        const opening = openPoolAsync<HeightmapWorker>(import("../workers/embedded/heightmap.js"), context.signal);
        const [pool, content] = await Promise.all([opening, this._readAsync(context)]);
        context.onProgress(0.6, "Reading heights");
        const grid = await pool.runAsync((worker) => worker.prepare(moved(content), this.options, !context.isRightHanded), {
            attempts: 1,
        });
        return new HeightfieldGround(new GridField(grid), chunkBuilderOn(pool));
    }

    private async _readAsync({ signal, onProgress }: SourceContext): Promise<HeightmapContent> {
        const { input } = this;
        if (typeof input === "string" || input instanceof URL) {
            const url = String(input);
            const bytes = await loadBytesAsync(url, signal, (fraction) => onProgress(fraction / 2, "Downloading"));
            return this._decodeAsync(
                bytes,
                /^(data|blob):/.test(url) ? "" : url.replace(/[?#].*/, "").replace(/.*[/\\]/, ""),
                signal,
            );
        }
        // Duck typing, because arrays and files from another frame fail `instanceof`.
        const parts = Object(input) as Partial<File & HeightArray & ArrayBufferView>;
        if (parts.arrayBuffer) return this._decodeAsync(new Uint8Array(await parts.arrayBuffer()), parts.name ?? "", signal);
        if (parts.byteLength !== undefined) {
            const view = new Uint8Array(parts.buffer ?? (input as ArrayBuffer), parts.byteOffset, parts.byteLength);
            return this._decodeAsync(await copyGentlyAsync(view, new Uint8Array(view.length), signal), "", signal);
        }
        if (parts.heights?.length === undefined) {
            throw new TerrainError(`A heightmap is a URL, a File, bytes or { heights, columns, rows }; got ${describe(input)}.`);
        }
        const { heights, columns, rows } = input as HeightArray;
        checkGridSize(columns, rows);
        if (heights.length !== columns * rows) {
            throw new TerrainError(
                `The length of heights is ${heights.length}, but ${columns} columns by ${rows} rows need ${columns * rows} values.`,
            );
        }
        return { heights: await copyGentlyAsync(heights, new Float32Array(heights.length), signal), columns, rows };
    }

    /** Runs a heavy decoder in a worker of its own. The light formats are left for the heightmap's worker. */
    private async _decodeAsync(bytes: Uint8Array, fileName: string, signal: AbortSignal): Promise<HeightmapContent> {
        const format = detectFormat(bytes, fileName, this.options);
        if (format !== "jpeg" && format !== "geotiff" && format !== "exr") return { bytes, fileName, format };
        const pool = await openPoolAsync<DecoderWorker>(HEAVY_DECODERS[format](), signal);
        try {
            return {
                raster: await pool.runAsync((worker) => worker.decode(moved(bytes), fileName, this.options), { attempts: 1 }),
            };
        } finally {
            pool.dispose();
        }
    }
}
