import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { EngineView } from "@babylonjs/core/Engines/AbstractEngine/abstractEngine.views.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { rigCamerasOf } from "../babylon/nodes.js";
import type { Frustum } from "../core/tree/frustum.js";
import { View } from "../core/tree/view.js";
import { drawingTasksOf, heightOf } from "../babylon/frameGraphs.js";
import { seesTerrain } from "../scene/layers.js";
import type { TerrainSpace } from "../scene/terrainSpace.js";

const viewProjection = new Matrix();
const localToClip = new Matrix();

/** Sets a frustum, in the terrain's space, from a matrix that takes the world to clip space. */
export function fitFrustum(frustum: Frustum, worldToClip: Matrix, space: TerrainSpace, scene: Scene): void {
    frustum.setFromMatrix(space.toWorld.multiplyToRef(worldToClip, localToClip).m, scene.getEngine().useReverseDepthBuffer);
}

/** The cameras that will draw the next frame, as the chunk tree sees them. */
export class CameraViews {
    public readonly views: View[] = [];
    private readonly _scene: Scene;
    /** With `engine.registerView` the scene is rendered once for each canvas, and shows only that one's cameras meanwhile. */
    private readonly _camerasByCanvas = new WeakMap<EngineView, readonly Camera[]>();
    private _count = 0;

    public constructor(
        private readonly _terrain: Node,
        private readonly _space: TerrainSpace,
    ) {
        this._scene = _terrain.getScene();
    }

    public refresh(): readonly View[] {
        const { activeCamera, activeCameras, customRenderTargets } = this._scene;
        this._count = 0;
        const { activeView, views: canvases } = this._scene.getEngine();
        if (activeView)
            this._camerasByCanvas.set(activeView, activeCameras?.length ? activeCameras : activeCamera ? [activeCamera] : []);
        for (let index = 0; canvases && index < canvases.length; index++) {
            const canvas = canvases[index];
            if (canvas.enabled) this._addAll(this._camerasByCanvas.get(canvas), canvas.target.height);
        }
        if (this._count === 0) {
            if (activeCameras?.length) this._addAll(activeCameras);
            else if (activeCamera) this._addRig(activeCamera);
        }
        const tasks = drawingTasksOf(this._scene);
        for (let index = 0; index < tasks.length; index++) {
            const task = tasks[index];
            if (heightOf(task) > 0) this._addRig(task.camera, heightOf(task));
        }
        for (let index = 0; index < customRenderTargets.length; index++) {
            const target = customRenderTargets[index];
            if (target.activeCamera && target.activeCamera !== activeCamera)
                this._add(target.activeCamera, target.getRenderHeight());
        }
        if (this.views.length > this._count) this.views.length = this._count;
        return this.views;
    }

    private _addAll(cameras: readonly Camera[] = [], targetHeight?: number): void {
        for (let index = 0; index < cameras.length; index++) this._addRig(cameras[index], targetHeight);
    }

    private _addRig(camera: Camera, targetHeight?: number): void {
        const eyes = rigCamerasOf(camera);
        if (eyes.length > 0) return this._addAll(eyes, targetHeight);
        const height =
            targetHeight ?? camera.outputRenderTarget?.getRenderHeight() ?? this._scene.getEngine().getRenderHeight(true);
        this._add(camera, height * camera.viewport.height);
    }

    private _add(camera: Camera, height: number): void {
        if (!seesTerrain(camera, this._terrain) || !(height > 0)) return;
        const projection = camera.getProjectionMatrix();
        const m = camera.getViewMatrix().multiplyToRef(projection, viewProjection).m;
        if (!Number.isFinite(m[0] + m[5] + m[10] + m[12] + m[13] + m[14] + m[15])) return;

        this.views[this._count] ??= new View();
        const view = this.views[this._count++];
        this._space.pointToLocal(camera.globalPosition, view);
        fitFrustum(view.frustum, viewProjection, this._space, this._scene);
        const lens = projection.m;
        view.isOrthographic = lens[11] === 0;
        // A corner of the picture is nearer in depth than in distance, so things look this much larger there.
        const stretch = view.isOrthographic ? 1 : Math.sqrt(1 + 1 / (lens[0] * lens[0]) + 1 / (lens[5] * lens[5]));
        view.height = height;
        view.focalLength = (Math.abs(lens[5]) * height) / 2;
        view.pixelsPerMetre = view.focalLength * stretch;
        view.near = Math.max(camera.minZ, 1e-3);
        view.far = camera.maxZ * stretch;
        if (view.isOrthographic || camera.maxZ === 0 || camera.ignoreCameraMaxZ) view.far = Infinity;
    }
}
