import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { ShadowCasting } from "../core/ground/ground.js";
import type { GroundChange } from "../core/groundChange.js";
import { TerrainError } from "../core/terrainError.js";
import type { TerrainSettings } from "../core/terrainSettings.js";
import { Retries, TransientError } from "../core/retries.js";
import type { ChunkData } from "../core/tree/chunkData.js";
import { ROWS_PER_MAP } from "../material/sunLight.js";
import { applyChunkData } from "../rendering/chunkMesh.js";
import { CulledMesh } from "../babylon/culledMesh.js";
import type { TerrainRenderer } from "../rendering/terrainRenderer.js";
import type { TerrainSpace } from "../scene/terrainSpace.js";
import type { BakedShadow } from "../material/bakedShadow.js";
import { writeMapRows, writeValues } from "./shadowUniforms.js";
import { StaticMeshMap } from "./staticMeshMap.js";

const EXPONENT = 1;
/** The casters lie within this many texels of the exact surface. */
const CASTER_TEXELS = 1.5;
/** A receiver is looked up this many texels out from its surface, which keeps it clear of its own blurred image. */
const LIFT_TEXELS = 1;

/** Milliseconds between drawings of the map while the chunks that cast into it change. */
const REDRAW_MS = 700;

/**
 * The static shadow of ground with overhangs: one blurred exponential map. A mesh casts from a coarse copy, which no camera changes.
 * Blocks cast as they are drawn, since any other copy would stand out of them.
 */
export class GroundShadowMap implements BakedShadow {
    public readonly kind = "map";
    public isSettled = false;
    private readonly _map: StaticMeshMap;
    private readonly _lifetime = new AbortController();
    private readonly _rows = new Float32Array(4 * (ROWS_PER_MAP + 1));
    private _casters: Mesh[] = [];
    private _casterError = 0;
    private _hasStarted = false;
    private _isLoading = false;
    private _loadedAt = -Infinity;
    private readonly _retries = new Retries<this>(
        () => {
            this._hasStarted = false;
        },
        () => !this.isSettled,
    );
    private _spaceRevision = -1;
    private _treeRevision = -1;
    private _drawnAt = -Infinity;
    private readonly _direction = new Vector3();

    public constructor(
        private readonly _casting: ShadowCasting,
        private readonly _renderer: TerrainRenderer,
        private readonly _space: TerrainSpace,
        private readonly _settings: TerrainSettings,
        private readonly _onError: (error: TerrainError) => void,
    ) {
        const scene = _renderer.terrain.getScene();
        this._map = new StaticMeshMap(_settings.staticShadowSize, scene);
        // The roof of a cave may have only an inside.
        this._map.generator.onBeforeShadowMapRenderObservable.add(() => scene.getEngine().setState(false));
    }

    public get bytes(): number {
        return this._map.bytes;
    }

    public get isOutdated(): boolean {
        return this._map.frame.size !== this._settings.staticShadowSize;
    }

    public get isReady(): boolean {
        return this._map.isReady;
    }

    public update(): void {
        this._map.freeIdleMemory();
        if (this._casting.from !== "copy") this.isSettled = true;
        else if (!this._hasStarted && !this._isLoading && performance.now() > this._loadedAt + REDRAW_MS)
            void this._loadAsync(this._casting);
        if (this._space.revision !== this._spaceRevision) this._map.invalidate();
        this._spaceRevision = this._space.revision;
    }

    /** Sculpting outdates a mesh's copy. The old one casts until the next is loaded. */
    public invalidate({ kind }: GroundChange): void {
        if (kind !== "shape") return;
        this._hasStarted = false;
        this.isSettled = false;
    }

    public draw(direction: Vector3): void {
        if (this._casting.from === "copy") return this._map.update(direction, EXPONENT);
        const { tree } = this._renderer;
        const isDue = tree.revision !== this._treeRevision && (tree.isSettled || performance.now() > this._drawnAt + REDRAW_MS);
        if (!isDue && direction.equals(this._direction) && this._map.isCurrent) return;
        this._map.meshes.length = 0;
        this._renderer.gather(Matrix.IdentityReadOnly as Matrix, 0, this._map.meshes);
        if (isDue) this._map.invalidate();
        this._map.update(direction, EXPONENT);
        this._direction.copyFrom(direction);
        this._treeRevision = tree.revision;
        this._drawnAt = performance.now();
    }

    public bind(effect: Effect, chunk?: ChunkData): void {
        const { frame, isValid, texture } = this._map;
        const origin = this._renderer.terrain.getScene().floatingOriginOffset as Vector3;
        // A chunk may lie under the ground that it stands for, and a caster above it.
        const error = this._casterError + (chunk?.error ?? 0);
        const lift = (LIFT_TEXELS * frame.width) / frame.size + error * this._space.scale.y;
        writeMapRows(this._rows, 0, frame, EXPONENT, isValid, origin);
        writeValues(this._rows, ROWS_PER_MAP, lift, 0, 0, 0);
        effect.setArray4("terrainGround", this._rows as unknown as number[]);
        effect.setTexture("terrainGroundMap", texture);
    }

    public restore(): void {
        this._map.invalidate();
    }

    public dispose(): void {
        this._lifetime.abort();
        this._retries.forget(this);
        this._map.dispose();
        for (const mesh of this._casters) mesh.dispose();
    }

    private async _loadAsync(copy: ShadowCasting & { from: "copy" }): Promise<void> {
        const { signal } = this._lifetime;
        const { terrain } = this._renderer;
        this._hasStarted = true;
        this._isLoading = true;
        this.isSettled = false;
        try {
            const chunks = await copy.loadAsync(CASTER_TEXELS / this._map.frame.size, signal);
            signal.throwIfAborted();
            for (const mesh of this._casters) mesh.dispose();
            this._casterError = Math.max(...chunks.map(({ error }) => error));
            this._casters = chunks.map((data) => {
                const mesh = Object.assign(new CulledMesh(`${terrain.name} caster`, terrain.getScene(), terrain), {
                    layerMask: 0,
                });
                applyChunkData(mesh, data);
                this._renderer.applyMaterial(mesh);
                return mesh;
            });
            this._map.meshes.push(...this._casters);
        } catch (error) {
            if (signal.aborted) return;
            if (error instanceof TransientError) this._retries.failed(this);
            this._onError(TerrainError.From(error, "The static shadow could not be baked"));
        }
        this._isLoading = false;
        this._loadedAt = performance.now();
        this.isSettled = this._hasStarted;
    }
}
