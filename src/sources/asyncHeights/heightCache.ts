// A chunk's children, the exact tiles, the shadow and each stroke of a brush all want samples that were read a moment ago. So reads
// are kept, and indexed by small square blocks. A window is then read only where its blocks are missing.
import type { SampleRange } from "../../core/heightfield/heightEdits.js";
import type { Lattice, SampleWindow } from "../../core/heightfield/lattice.js";
import type { HeightReader } from "./heightReader.js";

/** Samples along the side of a block. */
const BLOCK = 16;
/** The share of a read's samples that must be missing, unless it has so few that a second call would cost more. */
const LEAST_FILL = 0.7;
const SMALL_READ = 128 ** 2;
/** 32 MB. */
const MAX_KEPT_SAMPLES = 8e6;

/** Evenly spaced samples along one axis. Step `n` is the lattice's sample `offset + n × stride`. */
interface Run {
    offset: number;
    /** The first and last steps that a window wants. */
    from: number;
    to: number;
    /** The last step that may be read. */
    max: number;
    /** Where in the window the run starts. */
    start: number;
}

/** One call of `readAsync`, finished or not. Its corner is in steps. */
interface Read {
    left: number;
    near: number;
    columns: number;
    rows: number;
    heights: Promise<Float32Array>;
    blockKeys: string[];
    /** The windows that wait for it. */
    waiting: number;
    /** Undefined once the heights have come. */
    request: AbortController | undefined;
}

interface Block {
    key: string;
    /** Its first sample, in steps. */
    left: number;
    near: number;
    across: Run;
    down: Run;
}

/** Gives the source's heights for any window, and reads as few as it can. */
export class HeightCache {
    private readonly _readsByBlock = new Map<string, Read>();
    /** The least recently used first. */
    private readonly _reads = new Set<Read>();
    private _sampleCount = 0;

    public constructor(
        private readonly _lattice: Lattice,
        private readonly _reader: HeightReader,
        private readonly _lifetime: AbortSignal,
    ) {
        _lifetime.addEventListener("abort", () => this._reads.forEach((read) => this._drop(read)));
    }

    /** Resolves to a new array. A read is aborted when the signals of all the windows that wait for it have aborted. */
    public async readAsync(window: SampleWindow, signal?: AbortSignal): Promise<Float32Array> {
        this._lifetime.throwIfAborted();
        signal?.throwIfAborted();
        const { lastColumn, lastRow } = this._lattice;
        const blocks = runsOf(window.rows, window.stride, lastRow).flatMap((down) =>
            runsOf(window.columns, window.stride, lastColumn).flatMap((across) => this._request(across, down, window.stride)),
        );
        const readOfBlock = blocks.map(({ key }) => this._readsByBlock.get(key)!);
        const reads = new Set(readOfBlock);
        for (const read of reads) this._waitFor(read);
        const stopWaiting = (): void => {
            for (const read of reads) this._stopWaitingFor(read);
            reads.clear();
        };
        signal?.addEventListener("abort", stopWaiting);
        try {
            const heightsOfBlock = await Promise.all(readOfBlock.map((read) => read.heights));
            const result = new Float32Array(window.columns.length * window.rows.length);
            blocks.forEach((block, at) => copyBlock(block, readOfBlock[at], heightsOfBlock[at], result, window.columns.length));
            return result;
        } catch (error) {
            // Disposing the terrain aborts its reads, and is the more useful reason to give.
            this._lifetime.throwIfAborted();
            throw error;
        } finally {
            signal?.removeEventListener("abort", stopWaiting);
            stopWaiting();
            this._trim();
        }
    }

    /** Lists the blocks under two runs, and starts reads for those that are missing. */
    private _request(across: Run, down: Run, stride: number): Block[] {
        const grid = [stride, across.offset, across.max, down.offset, down.max].join();
        const blocks: Block[] = [];
        for (let near = BLOCK * Math.floor(down.from / BLOCK); near <= down.to; near += BLOCK) {
            for (let left = BLOCK * Math.floor(across.from / BLOCK); left <= across.to; left += BLOCK)
                blocks.push({ key: `${grid} ${left} ${near}`, left, near, across, down });
        }
        const missing = blocks.filter(({ key }) => !this._readsByBlock.has(key));
        for (const group of groupIntoReads(missing)) this._startRead(group, stride);
        return blocks;
    }

    private _startRead(blocks: Block[], stride: number): void {
        const { across, down } = blocks[0];
        const { left, right, near, far } = rangeRound(blocks);
        const columns = Math.min(right, across.max) - left + 1;
        const rows = Math.min(far, down.max) - near + 1;
        const { originX, originZ, cellX } = this._lattice;
        const x = originX + (across.offset + left * stride) * cellX;
        const z = originZ + (down.offset + near * stride) * cellX;
        const request = new AbortController();
        const heights = this._reader.readAsync({ x, z, step: stride * cellX, columns, rows }, request.signal);
        const read: Read = { left, near, columns, rows, heights, blockKeys: blocks.map(({ key }) => key), waiting: 0, request };
        for (const key of read.blockKeys) this._readsByBlock.set(key, read);
        this._sampleCount += columns * rows;
        const keep = (): void => {
            read.request = undefined;
        };
        heights.then(keep, () => this._drop(read));
    }

    private _waitFor(read: Read): void {
        read.waiting++;
        this._reads.delete(read);
        this._reads.add(read);
    }

    private _stopWaitingFor(read: Read): void {
        read.waiting--;
        if (read.waiting === 0 && read.request) this._drop(read);
    }

    private _trim(): void {
        for (const read of this._reads) {
            if (this._sampleCount <= MAX_KEPT_SAMPLES) return;
            if (!read.request) this._drop(read);
        }
    }

    private _drop(read: Read): void {
        if (!this._reads.delete(read)) return;
        for (const key of read.blockKeys) this._readsByBlock.delete(key);
        this._sampleCount -= read.columns * read.rows;
        read.request?.abort();
    }
}

/** In steps. The blocks must be in rows, as `_request` lists them. */
function rangeRound(blocks: Block[]): SampleRange {
    const left = blocks.reduce((least, block) => Math.min(least, block.left), Infinity);
    const right = blocks.reduce((most, block) => Math.max(most, block.left), -Infinity) + BLOCK - 1;
    return { left, right, near: blocks[0].near, far: blocks.at(-1)!.near + BLOCK - 1 };
}

/** Blocks that nearly fill a rectangle are one read. Others are halved, so that few samples are read a second time. */
function groupIntoReads(blocks: Block[]): Block[][] {
    if (blocks.length === 0) return [];
    const { left, right, near, far } = rangeRound(blocks);
    const samples = (right - left + 1) * (far - near + 1);
    if (samples <= SMALL_READ || blocks.length * BLOCK ** 2 >= LEAST_FILL * samples) return [blocks];
    const isWide = right - left > far - near;
    const isInFirstHalf = (block: Block): boolean => (isWide ? 2 * block.left < left + right : 2 * block.near < near + far);
    return [blocks.filter(isInFirstHalf), blocks.filter((block) => !isInFirstHalf(block))].flatMap(groupIntoReads);
}

/** Where a window's last step is short, as at the edge of the world, its last sample is a run of its own. */
function runsOf(samples: Float64Array, stride: number, last: number): Run[] {
    const lastSample = samples[samples.length - 1];
    const from = Math.floor(samples[0] / stride);
    const offset = samples[0] - from * stride;
    const to = Math.floor((lastSample - offset) / stride);
    const runs = [{ offset, from, to, max: Math.floor((last - offset) / stride), start: 0 }];
    if (offset + to * stride < lastSample) runs.push({ offset: lastSample, from: 0, to: 0, max: 0, start: samples.length - 1 });
    return runs;
}

/** Copies the part of a block that a window wants into that window's heights. */
function copyBlock(
    { left, near, across, down }: Block,
    read: Read,
    source: Float32Array,
    target: Float32Array,
    columns: number,
): void {
    const from = Math.max(left, across.from);
    const count = Math.min(left + BLOCK - 1, across.to) - from + 1;
    for (let row = Math.max(near, down.from); row <= Math.min(near + BLOCK - 1, down.to); row++) {
        const sourceAt = (row - read.near) * read.columns + from - read.left;
        const targetAt = (down.start + row - down.from) * columns + across.start + from - across.from;
        for (let column = 0; column < count; column++) target[targetAt + column] = source[sourceAt + column];
    }
}
