import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as pauseAsync } from "node:timers/promises";
import { CommandError, EXIT, reasonOf } from "./exit.js";
import { TileFolder } from "./tileFolder.js";

export const TILESET = "tileset.json";
/** Milliseconds between updates of the record that shows other processes that this bake is still running. */
const HEARTBEAT = 5000;
const LONGEST_BACK_OFF = 100;
const CLAIM_ATTEMPTS = 4;

/**
 * The folder that `--out` names. A bake becomes visible in one step, when its tileset.json is renamed into place.
 * Writes are synchronous, so that a signal's handler never runs in the middle of one.
 */
export class OutputFolder {
    private _tiles: TileFolder | undefined;
    /** The outermost folder that had to be made. */
    private _created: string | undefined;

    /** The file at `_input` is never deleted, even if it is a tile of the earlier bake. */
    public constructor(
        private readonly _path: string,
        private readonly _input: string,
    ) {}

    /** Claims the folder, or throws if it holds someone else's tileset or another bake is running in it. */
    public async openAsync(): Promise<void> {
        // Two bakes that start together see each other, so both back off for a random time.
        for (let attempt = 1; !this._guard(() => this._claim()); attempt++) {
            if (attempt === CLAIM_ATTEMPTS) throw this._refusal("another bake is running in it");
            await pauseAsync(Math.random() * LONGEST_BACK_OFF);
        }
        setInterval(() => ignoreErrors(() => this._tiles?.touch()), HEARTBEAT).unref();
    }

    /** Returns the tile's URI. */
    public writeTile(bytes: Uint8Array): string {
        return this._guard(() => this._tiles!.writeTile(bytes));
    }

    /** Puts the new bake in place, then removes the earlier ones. */
    public commit(tileset: Uint8Array): void {
        const tiles = this._tiles!;
        this._guard(() => {
            tiles.touch();
            this._checkTileset();
            tiles.writeRecord({ isRunning: true, tileset });
            tiles.writeAtomically(join(this._path, TILESET), tileset);
        });
        this._tiles = undefined;
        this._created = undefined;
        ignoreErrors(() => {
            const inputPath = fs.existsSync(this._input) ? fs.realpathSync(this._input) : undefined;
            for (const folder of TileFolder.List(this._path)) {
                if (folder.name !== tiles.name && !folder.isRunning) ignoreErrors(() => folder.remove(inputPath));
            }
        });
        ignoreErrors(() => tiles.writeRecord({ isRunning: false, tileset }));
    }

    /** Removes all that an unfinished bake has made. */
    public abandon(): void {
        ignoreErrors(() => {
            this._tiles?.remove();
            for (let path = resolve(this._path); this._created && path.length >= this._created.length; path = dirname(path)) {
                fs.rmdirSync(path);
            }
        });
        this._tiles = undefined;
        this._created = undefined;
    }

    private _claim(): boolean {
        if (fs.statSync(this._path, { throwIfNoEntry: false })?.isDirectory() === false)
            throw this._refusal("it is not a folder");
        const created = fs.mkdirSync(resolve(this._path), { recursive: true });
        this._created ??= created;
        this._checkTileset();
        const tiles = TileFolder.Create(this._path);
        this._tiles = tiles;
        if (!TileFolder.List(this._path).some((folder) => folder.name !== tiles.name && folder.isRunning)) return true;
        tiles.remove();
        this._tiles = undefined;
        return false;
    }

    private _checkTileset(): void {
        const path = join(this._path, TILESET);
        const found = fs.lstatSync(path, { throwIfNoEntry: false });
        if (!found) return;
        const bytes = found.isFile() && fs.readFileSync(path);
        if (bytes && TileFolder.List(this._path).some((folder) => folder.wrote(bytes))) return;
        throw this._refusal(
            `its ${TILESET} was not written by this command, or has been changed since. Remove that file, or choose another folder`,
        );
    }

    private _guard<Result>(action: () => Result): Result {
        try {
            return action();
        } catch (error) {
            throw error instanceof CommandError ? error : this._refusal(reasonOf(error));
        }
    }

    private _refusal(reason: string): CommandError {
        return new CommandError(EXIT.output, `Cannot bake into "${this._path}": ${reason}.`);
    }
}

function ignoreErrors(action: () => void): void {
    try {
        action();
    } catch {
        // What cannot be removed now is no part of any tileset, and the next bake tries again.
    }
}
