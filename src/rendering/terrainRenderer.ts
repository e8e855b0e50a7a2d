import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Material } from "@babylonjs/core/Materials/material.js";
import { BoundingBox } from "@babylonjs/core/Culling/boundingBox.js";
import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Ground } from "../core/ground/ground.js";
import type { TerrainError } from "../core/terrainError.js";
import { Box } from "../core/box.js";
import type { ChunkNode } from "../core/tree/chunkNode.js";
import { ChunkTree, type TreeSettings } from "../core/tree/chunkTree.js";
import { ALL_PLANES, Frustum } from "../core/tree/frustum.js";
import { NodeList } from "../core/tree/nodeList.js";
import { View } from "../core/tree/view.js";
import type { TerrainShading } from "../material/chunkShading.js";
import type { TerrainSettings } from "../core/terrainSettings.js";
import { CameraViews, fitFrustum } from "./cameraViews.js";
import { nearestFirst, sortChunks } from "./drawOrder.js";
import { joinDrawingTasks, listsTerrain, unfreeze, type DrawingTask } from "../babylon/frameGraphs.js";
import { beforeMeshesAreChosen, refreshKeptQueues } from "../babylon/renderQueues.js";
import { joinRenderTarget } from "../babylon/renderTargets.js";
import { UploadedPages } from "./pageTextures.js";
import { SceneChunk, type ChunkStage } from "./sceneChunk.js";
import { Subscriptions } from "../babylon/subscriptions.js";
import type { TerrainSpace } from "../scene/terrainSpace.js";

/** A pass that draws its own list of meshes: a render target, such as a mirror, or a frame graph's camera. */
export type RenderPass = "renderTarget" | "camera";

/** What a terrain costs now. */
export interface TerrainStats {
    /** Drawn in the last frame, over all cameras, mirrors and shadow maps. */
    triangles: number;
    drawCalls: number;
    /** On the GPU. */
    geometryBytes: number;
    textureBytes: number;
    /** The loaded pages, of which only those in view are on the GPU. With the geometry, it is what the memory budget caps. */
    streamedTextureBytes: number;
    /** What plugins, such as scatter, report that they hold. */
    pluginBytes: number;
    chunks: number;
    /** Pieces of work not yet done. */
    pending: number;
    /**
     * The largest error in view, in pixels. It is above the setting while ground loads, or if the memory budget is too small. On
     * voxels it is the size of the largest merged block, and its setting is `blockPixels`.
     */
    pixelError: number;
    /** The memory budget cannot hold the detail asked for, so the picture is coarser. */
    overBudget: boolean;
}

/** Puts a ground's chunk tree into a scene: updates it for the scene's cameras, and culls it for each of them. */
export class TerrainRenderer {
    public readonly tree: ChunkTree;
    public readonly cameras: CameraViews;
    /** For debugging. While frozen, the levels of detail or the culling keep to where the cameras last stood. */
    public isLodFrozen = false;
    public isCullingFrozen = false;
    private readonly _cameraFrustum = new Frustum();
    private readonly _treeSettings: TreeSettings;
    private readonly _subscriptions = new Subscriptions();
    private readonly _frustum = new Frustum();
    private readonly _eye = new View();
    private readonly _visible = new NodeList();
    private readonly _pass = { stamp: -1 };
    private _passes = 0;
    private _triangles = 0;
    private _drawCalls = 0;
    private readonly _space: TerrainSpace;
    private readonly _settings: Readonly<TerrainSettings>;
    private readonly _stage: ChunkStage;
    private readonly _meshesWithMaterial = new WeakSet<AbstractMesh>();
    private readonly _leaveTargets = new Map<RenderTargetTexture, () => void>();

    public constructor(
        public readonly terrain: TransformNode,
        private readonly _ground: Ground,
        shading: TerrainShading,
        private _material: Material,
        onError: (error: TerrainError) => void,
        /** Adds the terrain's other meshes, such as scattered objects, to a pass that has its own list. */
        private readonly _gatherOthers: (pass: RenderPass, list: AbstractMesh[]) => void,
    ) {
        const scene = terrain.getScene();
        const { space, settings } = shading;
        this._space = space;
        this._settings = settings;
        this._stage = {
            node: terrain,
            shading,
            pass: this._pass,
            pages: new UploadedPages(),
            applyMaterial: (mesh) => this.applyMaterial(mesh),
            onDraw: (mesh) => {
                this._drawCalls++;
                this._triangles += mesh.subMeshes[0].indexCount / 3;
            },
        };
        this.setMaterial(_material);
        const { viewDistance } = _ground.chunks;
        // `update` fills these in. They start as fractions so that V8 stores them as doubles from the first.
        this._treeSettings = {
            pixelError: 0.5,
            texelPixels: 0.5,
            blockPixels: 0.5,
            nearRange: 0.5,
            budgetBytes: 0.5,
            viewDistance,
            scale: space.scale,
        };
        this.cameras = new CameraViews(terrain, space);
        this.tree = new ChunkTree(_ground.chunks, _ground.surface, this._treeSettings, {
            upload: (node, data, replaced) => new SceneChunk(node, data, this._stage, replaced as SceneChunk | undefined),
            onError,
        });
        beforeMeshesAreChosen(scene, this._subscriptions, () => this._startCameraPass());
        this._subscriptions.add(scene.onAfterActiveMeshesEvaluationObservable, () => this._endCameraPass());
        // That does not fire while the active meshes are frozen.
        this._subscriptions.add(scene.onBeforeRenderTargetsRenderObservable, () => this._endCameraPass());
        joinDrawingTasks(scene, this._subscriptions, (task, list) => this._listForTask(task, list));
    }

    /** True once there is coarse ground under every camera, with its shader compiled. */
    public get hasGround(): boolean {
        return this.tree.roots.every((root: ChunkNode) => root.chunk?.isDrawable());
    }

    public get stats(): Omit<TerrainStats, "pluginBytes"> {
        const { residency, selection, pending, isOverBudget } = this.tree;
        return {
            triangles: this._triangles,
            drawCalls: this._drawCalls,
            geometryBytes: residency.geometryBytes,
            textureBytes: this._stage.pages.bytes,
            streamedTextureBytes: residency.textureBytes,
            chunks: residency.chunks,
            pending,
            pixelError: selection.chosen.toArray().reduce((worst, node) => Math.max(worst, node.pixelError), 0),
            overBudget: isOverBudget,
        };
    }

    public getBounds(): { min: Vector3; max: Vector3 } {
        const box = new Box();
        for (const root of this.tree.roots) if (root.chunk) box.include(root.bounds);
        const { area, heights } = this._ground;
        // A root's bounds allow for what its samples may have missed. A field that is in memory knows better.
        const exact = heights?.readWindow && heights.exactCells;
        if (exact) Object.assign(box, { minY: exact.minY, maxY: exact.maxY });
        if (box.minY > box.maxY) box.include(new Box(0, 0, 0, 0, 0, 0));
        if (area) Object.assign(box, { minX: area.x, maxX: area.x + area.width, minZ: area.z, maxZ: area.z + area.depth });
        this._space.refresh();
        const world = new BoundingBox(
            new Vector3(box.minX, box.minY, box.minZ),
            new Vector3(box.maxX, box.maxY, box.maxZ),
            this._space.toWorld,
        );
        return { min: world.minimumWorld, max: world.maximumWorld };
    }

    public update(isFrame: boolean, deadline: number): void {
        if (isFrame) {
            this._triangles = 0;
            this._drawCalls = 0;
            this._stage.pages.startFrame();
        }
        this._treeSettings.pixelError = this._settings.pixelError;
        this._treeSettings.texelPixels = this._settings.texelPixels;
        this._treeSettings.blockPixels = this._settings.blockPixels;
        this._treeSettings.nearRange = this._settings.nearRange;
        this._treeSettings.budgetBytes = this._settings.memoryBudgetMB * 1e6;
        this._space.refresh();
        this.tree.update(this.isLodFrozen ? this.cameras.views : this.cameras.refresh(), deadline);
    }

    public setMaterial(material: Material): void {
        this._material = material;
        if (this._ground.chunks.isDoubleSided) {
            material.backFaceCulling = false;
            // Without culling, Babylon works out which side is the front only for a material that names one.
            material.sideOrientation = this.terrain.getScene().useRightHandedSystem
                ? Material.ClockWiseSideOrientation
                : Material.CounterClockWiseSideOrientation;
        }
        for (const mesh of this.terrain.getChildMeshes(true)) if (this._meshesWithMaterial.has(mesh)) this.applyMaterial(mesh);
    }

    /** Gives a mesh the terrain's material, now and whenever that changes. */
    public applyMaterial(mesh: AbstractMesh): void {
        this._meshesWithMaterial.add(Object.assign(mesh, { material: this._material, receiveShadows: true }));
    }

    /** Adds to `list` the meshes of the chunks that touch the planes, in `mask`, of a world-to-clip matrix. */
    public gather(worldToClip: Matrix, mask: number, list: AbstractMesh[]): void {
        if (!this.terrain.isEnabled()) return;
        fitFrustum(this._frustum, worldToClip, this._space, this.terrain.getScene());
        this.tree.cull(this._frustum, mask, this._visible);
        for (let index = 0; index < this._visible.length; index++) listMeshesOf(this._visible.at(index), list);
    }

    public setRenderTarget(target: RenderTargetTexture, isDrawnInto: boolean): void {
        this._leaveTargets.get(target)?.();
        this._leaveTargets.delete(target);
        // A mirror has set the scene's matrices to its own by the time it asks for its list.
        const gather = (list: AbstractMesh[]): void => {
            this.gather(this.terrain.getScene().getTransformMatrix(), ALL_PLANES, list);
            this._gatherOthers("renderTarget", list);
        };
        if (!isDrawnInto) return;
        const leave = joinRenderTarget(target, gather);
        const observer = target.onDisposeObservable.add(() => this.setRenderTarget(target, false));
        this._leaveTargets.set(target, () => {
            observer.remove(true);
            leave();
        });
    }

    public dispose(): void {
        for (const leave of this._leaveTargets.values()) leave();
        this._subscriptions.dispose();
        this.tree.dispose();
    }

    private _cullForCamera(): void {
        const scene = this.terrain.getScene();
        const camera = scene.activeCamera!;
        if (!this.isCullingFrozen) {
            fitFrustum(this._cameraFrustum, scene.getTransformMatrix(), this._space, scene);
            this._space.pointToLocal(camera.globalPosition, this._eye);
            this._eye.near = camera.minZ;
        }
        const canHide =
            this._settings.occlusionCulling && camera.mode === Camera.PERSPECTIVE_CAMERA && isOpaque(this._material, scene);
        this.tree.cull(this._cameraFrustum, ALL_PLANES, this._visible, canHide ? this._eye : undefined);
    }

    private _listForTask(task: DrawingTask, list: AbstractMesh[]): void {
        const { terrain } = this;
        // `freezeActiveMeshes` asks with no camera set.
        if (!terrain.getScene().activeCamera || !listsTerrain(task, terrain)) return;
        unfreeze(task);
        if (!terrain.isEnabled()) return;
        this._cullForCamera();
        for (const node of this._visible.toArray().sort(nearestFirst)) listMeshesOf(node, list);
        this._gatherOthers("camera", list);
    }

    private _startCameraPass(): void {
        this._cullForCamera();
        this._pass.stamp = ++this._passes;
        for (let index = 0; index < this._visible.length; index++) this._visible.at(index).visibleAt = this._passes;
    }

    private _endCameraPass(): void {
        if (this._pass.stamp < 0) return;
        refreshKeptQueues(this.terrain);
        this._pass.stamp = -1;
        if (this._visible.length > 0) sortChunks(this.terrain);
    }
}

function listMeshesOf({ chunk }: ChunkNode, list: AbstractMesh[]): void {
    const { meshes } = chunk as SceneChunk;
    for (let piece = 0; piece < meshes.length; piece++) if (meshes[piece].isVisible) list.push(meshes[piece]);
}

function isOpaque(material: Material, scene: Scene): boolean {
    const isFilled = material.fillMode === Material.TriangleFillMode && !scene.forceWireframe && !scene.forcePointsCloud;
    return isFilled && !material.needAlphaBlending() && !material.needAlphaTesting() && !isClipped(material) && !isClipped(scene);
}

function isClipped({ clipPlane, clipPlane2, clipPlane3, clipPlane4, clipPlane5, clipPlane6 }: Material | Scene): boolean {
    return Boolean(clipPlane ?? clipPlane2 ?? clipPlane3 ?? clipPlane4 ?? clipPlane5 ?? clipPlane6);
}
