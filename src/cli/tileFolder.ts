// Each bake keeps its tiles in a folder of its own, with a record. A tile's name holds a digest of its bytes, so the command can
// tell its own files from anyone else's without a list of paths, which could be stale or edited.
import { createHash, randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";

const FOLDER_NAME = /^tiles-[0-9a-f]{12}$/;
const TILE_NAME = /^\d+-([0-9a-f]{16})\.glb$/;
const RECORD = "bake.json";
const GENERATOR = "babylon-terrain-system";
/** A bake that has not touched its record for this many milliseconds counts as dead, even if its process id is in use. */
const STALE_AFTER = 60_000;

interface BakeRecord {
    generator: typeof GENERATOR;
    /** Present while the bake runs. */
    process?: { id: number; host: string };
    /** The digest of its tileset.json, once there is one. */
    tileset?: string;
}

/** All the tiles of one bake. */
export class TileFolder {
    public readonly path: string;
    private _count = 0;

    private constructor(
        parent: string,
        public readonly name: string,
    ) {
        this.path = join(parent, name);
    }

    public static Create(parent: string): TileFolder {
        const folder = new TileFolder(parent, `tiles-${randomBytes(6).toString("hex")}`);
        fs.mkdirSync(folder.path);
        folder.writeRecord({ isRunning: true });
        return folder;
    }

    /** Lists the folders that this command made. Symbolic links are left out. */
    public static List(parent: string): TileFolder[] {
        return fs
            .readdirSync(parent, { withFileTypes: true })
            .filter((entry) => entry.isDirectory() && FOLDER_NAME.test(entry.name))
            .map(({ name }) => new TileFolder(parent, name))
            .filter((folder) => folder._readRecord());
    }

    public get isRunning(): boolean {
        const owner = this._readRecord()?.process;
        const touched = fs.statSync(join(this.path, RECORD), { throwIfNoEntry: false })?.mtimeMs ?? 0;
        if (!owner || Date.now() - touched > STALE_AFTER) return false;
        return owner.host !== hostname() || (owner.id !== process.pid && isAlive(owner.id));
    }

    /** Whether these are the bytes of the tileset.json that this bake wrote. */
    public wrote(tileset: Uint8Array): boolean {
        return this._readRecord()?.tileset === this._digest(tileset);
    }

    /** Updates the record's time, to show that the bake is still running. Throws if the folder has been removed. */
    public touch(): void {
        fs.utimesSync(join(this.path, RECORD), new Date(), new Date());
    }

    public writeRecord({ isRunning, tileset }: { isRunning: boolean; tileset?: Uint8Array }): void {
        const record: BakeRecord = {
            generator: GENERATOR,
            process: isRunning ? { id: process.pid, host: hostname() } : undefined,
            tileset: tileset && this._digest(tileset),
        };
        this.writeAtomically(join(this.path, RECORD), JSON.stringify(record));
    }

    /** Returns the tile's URI from the parent folder. */
    public writeTile(bytes: Uint8Array): string {
        const name = `${this._count++}-${this._digest(bytes)}.glb`;
        this.writeAtomically(join(this.path, name), bytes);
        return `${this.name}/${name}`;
    }

    /** Writes a temporary file and renames it, so that `path` never holds half a file. */
    public writeAtomically(path: string, content: Uint8Array | string): void {
        const partial = join(this.path, `${this.name}.partial`);
        fs.writeFileSync(partial, content, { flag: "wx" });
        fs.renameSync(partial, path);
    }

    /** Deletes the bake's own files, except the one whose real path is `keptPath`. Deletes the folder too if it is then empty. */
    public remove(keptPath?: string): void {
        const folder = fs.realpathSync(this.path);
        for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
            const path = join(folder, entry.name);
            if (!entry.isFile() || path === keptPath) continue;
            const digest = TILE_NAME.exec(entry.name)?.[1];
            if (digest ? digest === this._digest(fs.readFileSync(path)) : entry.name === `${this.name}.partial`) fs.rmSync(path);
        }
        // Delete the record last, so that a later bake can finish a removal that was interrupted.
        if (this._readRecord()) fs.rmSync(join(folder, RECORD));
        if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
    }

    private _digest(bytes: Uint8Array): string {
        return createHash("sha256").update(this.name).update(bytes).digest("hex").slice(0, 16);
    }

    private _readRecord(): BakeRecord | undefined {
        try {
            const path = join(this.path, RECORD);
            const record = fs.lstatSync(path).isFile() ? (JSON.parse(fs.readFileSync(path, "utf8")) as BakeRecord) : undefined;
            return record?.generator === GENERATOR ? record : undefined;
        } catch {
            return undefined;
        }
    }
}

function isAlive(id: number): boolean {
    try {
        process.kill(id, 0);
        // In a container, a killed process may never be reaped.
        return process.platform !== "linux" || !/\) Z /.test(fs.readFileSync(`/proc/${id}/stat`, "utf8"));
    } catch (error) {
        return (error as NodeJS.ErrnoException).code === "EPERM";
    }
}
