import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { createEngineAsync, type Backend } from "../playground/createEngine.js";
import type { TerrainSystem } from "../src/index.js";
import { GlCounter } from "./glCounter.js";

export interface StageOptions {
    backend: Backend;
    /** Of the canvas, in pixels. It is 16:9. */
    height: number;
}

export const PIXEL_ERROR = 2;

export function median(values: number[]): number {
    return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function pause(milliseconds = 0): Promise<void> {
    return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** The scene that every contender is put in: one camera, a sun, a sky light and a magenta background. */
export class Stage {
    public readonly scene: Scene;
    public readonly camera: FreeCamera;
    public readonly sun: DirectionalLight;
    private _wasLost = false;

    private constructor(
        public readonly canvas: HTMLCanvasElement,
        public readonly engine: AbstractEngine,
        /** On WebGL2 only. */
        public readonly counter: GlCounter | undefined,
    ) {
        engine.onContextLostObservable.add(() => {
            this._wasLost = true;
        });
        this.scene = new Scene(engine);
        this.scene.clearColor = new Color4(1, 0, 1, 1);
        this.camera = Object.assign(new FreeCamera("camera", Vector3.Zero(), this.scene), { minZ: 0.5, maxZ: 25000 });
        this.sun = Object.assign(new DirectionalLight("sun", new Vector3(-0.6, -0.5, 0.4), this.scene), { intensity: 0.8 });
        new HemisphericLight("sky", Vector3.Up(), this.scene).intensity = 0.3;
    }

    public static async OpenAsync({ backend, height }: StageOptions): Promise<Stage> {
        // Kept off the page, so that no time goes into compositing it.
        const canvas = Object.assign(document.createElement("canvas"), { width: (height * 16) / 9, height });
        const counter =
            backend === "webgl2" ? new GlCounter(canvas.getContext("webgl2", { antialias: false, stencil: true })!) : undefined;
        const engine = await createEngineAsync(canvas, backend, { antialias: false });
        engine.setSize((height * 16) / 9, height);
        return new Stage(canvas, engine, counter);
    }

    /** Pixels that a metre covers at a distance of one metre, in the corner of the picture where it covers most. */
    public get pixelsPerMetre(): number {
        const { m } = this.camera.getProjectionMatrix();
        return (m[5] * this.canvas.height * Math.hypot(1, 1 / m[0], 1 / m[5])) / 2;
    }

    public look([from, to]: [number[], number[]]): void {
        this.camera.position.fromArray(from);
        this.camera.setTarget(Vector3.FromArray(to));
    }

    public render(): void {
        this.counter?.startFrame();
        this.engine.beginFrame();
        this.scene.render();
        this.engine.endFrame();
    }

    /** Renders a frame and waits for its pixels. Returns the milliseconds taken. */
    public frameAsync(): Promise<number> {
        return this.framesAsync(1);
    }

    /** Renders frames back to back, with no regard to the display, and waits for the last one's pixels. Returns the milliseconds a frame. */
    public async framesAsync(count: number, beforeEach?: () => void): Promise<number> {
        const start = performance.now();
        for (let frame = 0; frame < count; frame++) {
            beforeEach?.();
            this.render();
            // Otherwise a tiled GPU could drop a frame that the next one clears.
            this.engine.flushFramebuffer();
        }
        if (this.engine.isWebGPU) await (this.engine as unknown as { _device: GPUDevice })._device.queue.onSubmittedWorkDone();
        else await this.engine.readPixels(0, 0, 1, 1);
        const frame = (performance.now() - start) / count;
        // A lost context draws nothing, very fast.
        if (this._wasLost || (this.counter && this.canvas.getContext("webgl2")!.isContextLost()))
            throw new Error("The GPU's context was lost, most likely for lack of memory.");
        return frame;
    }

    /** A terrain must settle twice, since its first frame can request more detail. */
    public async settleAsync(terrain?: TerrainSystem): Promise<void> {
        for (let pass = 0; pass < (terrain ? 2 : 1); pass++) {
            await this.frameAsync();
            await terrain?.whenSettledAsync();
            await this.scene.whenReadyAsync(true);
        }
        await this.frameAsync();
    }

    public dispose(): void {
        const gl = this.counter && this.canvas.getContext("webgl2");
        this.engine.dispose();
        // A page may hold only a few contexts, and the collector is slow to free them.
        gl?.getExtension("WEBGL_lose_context")?.loseContext();
    }

    /** Renders a frame, and returns its RGBA bytes. */
    public picture(): Uint8ClampedArray {
        this.render();
        const { width, height } = this.canvas;
        const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
        copy.drawImage(this.canvas, 0, 0);
        return copy.getImageData(0, 0, width, height).data;
    }
}
