import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import type { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { FloatShadowGenerator } from "../babylon/floatShadowGenerators.js";
import { watchShader } from "../material/shaderLifetime.js";
import { renderWithThisCamera } from "../babylon/shadows.js";
import { isDrawn } from "./cascade.js";
import { BlurLoader } from "./blurLoader.js";
import { EMPTY_COLOR, stopBlending } from "./mapClearing.js";
import { exponentFor, type MapFrame } from "./shadowUniforms.js";

const SOFTNESS = 0.25;
/** Room at the map's edges for the blur and the lookup's margin. */
const PADDING = 1.05;
/** It is drawn again when the sun has turned enough to move a shadow as long as the map is wide by this many texels. */
const TEXELS_OF_DRIFT = 0.5;
/** The blur's texture is freed when the map has not been drawn for this many milliseconds. */
const KEEP_SCRATCH_MS = 3000;
/** The map's depths as floats with their depth buffer, and the blur's texture. */
const BYTES_PER_TEXEL = { map: 8, scratch: 4 };
/** Primes whose product a double holds exactly. */
const HASH_BASE = 1_000_003;
const HASH_MODULUS = 2 ** 31 - 1;

/** One blurred exponential map, in the light's space, of meshes that do not move. It takes any shape, overhangs included. */
export class StaticMeshMap {
    public readonly frame: MapFrame;
    public readonly generator: ShadowGenerator;
    public readonly texture: RenderTargetTexture;
    /** False until it has been drawn. */
    public isValid = false;
    /** A light of its own, outside the scene, since Babylon keeps a map's projection on the light. */
    private readonly _light: DirectionalLight;
    private readonly _blur: BlurLoader;
    private _isStale = true;
    private _exponent = 1;
    /** A hash of the casters that were shown when it was drawn. */
    private _hash = 0;
    private _needsBlur = false;
    /** When the map was last blurred. Undefined while the blur holds no texture. */
    private _blurredAt: number | undefined;

    public constructor(
        size: number,
        private readonly _scene: Scene,
    ) {
        this.frame = { view: new Matrix(), transform: new Matrix(), near: 0, far: 1, width: 1, size };
        this._light = Object.assign(new DirectionalLight("static shadow", Vector3.Down(), _scene), {
            autoUpdateExtends: false,
            shadowOrthoScale: 0,
        });
        _scene.removeLight(this._light);
        this.generator = new FloatShadowGenerator(size, this._light, true, null, true);
        this.generator.bias = 0;
        this.generator.onBeforeShadowMapRenderObservable.add(watchShader);
        this.texture = this.generator.getShadowMap()!;
        this._blur = new BlurLoader(_scene.getEngine(), false);
        this._blur.load();
        this.texture.onClearObservable.clear();
        this.texture.onClearObservable.add((engine) => {
            stopBlending(engine);
            engine.clear(EMPTY_COLOR, true, true, false);
            this._needsBlur = true;
        });
        this.texture.onAfterUnbindObservable.add(() => {
            // This also fires whenever Babylon is asked whether the map is ready.
            if (!this._needsBlur) return;
            this._needsBlur = false;
            this._blur.loaded?.run(this.texture, 0, exponentFor(this.frame, this._exponent), SOFTNESS);
            this._blurredAt = performance.now();
            this.frame.transform.copyFrom(this.generator.getTransformMatrix());
            this.isValid = true;
        });
    }

    /** None if the host has disposed the texture. */
    public get meshes(): AbstractMesh[] {
        return this.texture.renderList ?? [];
    }

    /** Whether the shaders that draw it have compiled. */
    public get isReady(): boolean {
        return this._blur.isReady && this.texture.isReadyForRendering();
    }

    public get bytes(): number {
        return this.frame.size ** 2 * (BYTES_PER_TEXEL.map + (this._blurredAt === undefined ? 0 : BYTES_PER_TEXEL.scratch));
    }

    public get isCurrent(): boolean {
        return !this._isStale;
    }

    public invalidate(): void {
        this._isStale = true;
    }

    /** Has the map drawn in this frame if it is out of date. `direction` is the light's, as a unit vector. */
    public update(direction: Vector3, exponent: number): void {
        this.freeIdleMemory();
        const hash = this._hashCasters();
        if (hash === 0) {
            this.isValid = false;
            this._hash = 0;
            return;
        }
        const hasTurned = Vector3.Distance(direction, this._light.direction) > TEXELS_OF_DRIFT / this.frame.size;
        if (!this._isStale && !hasTurned && hash === this._hash && exponent === this._exponent) return;
        if (!this.isReady) return;
        this._isStale = false;
        this._hash = hash;
        this._exponent = exponent;
        this._fit(direction);
        renderWithThisCamera(this._scene, this.texture);
    }

    /** Under a sun that stands still, the blur's texture would be a third of the memory and never be used again. */
    public freeIdleMemory(): void {
        if (this._blurredAt === undefined || performance.now() < this._blurredAt + KEEP_SCRATCH_MS) return;
        this._blur.loaded?.freeScratch();
        this._blurredAt = undefined;
    }

    public dispose(): void {
        this._blur.dispose();
        this._light.dispose();
    }

    /** Gives 0 if no caster is shown. Babylon does not know of this map's light, so it leaves disposed meshes in the list. */
    private _hashCasters(): number {
        const { meshes } = this;
        let hash = 0;
        for (let index = meshes.length - 1; index >= 0; index--) {
            if (meshes[index].isDisposed()) meshes.splice(index, 1);
            else if (isDrawn(meshes[index])) hash = 1 + ((hash * HASH_BASE + meshes[index].uniqueId) % HASH_MODULUS);
        }
        return hash;
    }

    private _fit(direction: Vector3): void {
        const min = new Vector3().setAll(Infinity);
        const max = new Vector3().setAll(-Infinity);
        for (const mesh of this.meshes) {
            if (!isDrawn(mesh)) continue;
            // With `doNotSyncBoundingInfo`, the bounds would not follow by themselves.
            mesh.getBoundingInfo().update(mesh.computeWorldMatrix(true));
            const { minimumWorld, maximumWorld } = mesh.getBoundingInfo().boundingBox;
            min.minimizeInPlace(minimumWorld);
            max.maximizeInPlace(maximumWorld);
        }
        const radius = Math.max((PADDING * Vector3.Distance(min, max)) / 2, 1);
        const light = this._light;
        // Straight down, Babylon's view matrix would have no side.
        light.direction = direction.clone().addInPlaceFromFloats(0, 0, direction.x === 0 && direction.z === 0 ? 1e-6 : 0);
        light.position = Vector3.Center(min, max).subtract(direction.scale(radius));
        Object.assign(light, { shadowFrustumSize: 2 * radius, shadowMinZ: 0, shadowMaxZ: 2 * radius });
        Matrix.LookAtLHToRef(light.position, light.position.add(light.direction), Vector3.Up(), this.frame.view);
        this.frame.far = 2 * radius;
        this.frame.width = 2 * radius;
    }
}
