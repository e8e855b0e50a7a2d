import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type {} from "@babylonjs/core/Culling/Octrees/octreeSceneComponent.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { hangSkirts, type ChunkData, type SurfaceLayer } from "../core/tree/chunkData.js";
import type { Chunk, ChunkNode } from "../core/tree/chunkNode.js";
import type { ChunkShading, PageBinding } from "../material/chunkShading.js";
import { ChunkMesh, type CameraPass } from "./chunkMesh.js";
import { PageTextures } from "./pageTextures.js";

/** What all chunks of one terrain share. */
export interface ChunkStage {
    readonly terrain: TransformNode;
    readonly normalMatrix: Matrix;
    readonly pass: CameraPass;
    /** Gives a new mesh its material and the terrain's flags. */
    dress(mesh: ChunkMesh): void;
    onDraw(chunk: SceneChunk): void;
}

/** A node's mesh and pages in the scene. */
export class SceneChunk implements Chunk, ChunkShading {
    /** Undefined where the node is all hole. */
    public readonly mesh: ChunkMesh | undefined;
    public readonly surface: PageBinding<SurfaceLayer>;
    public readonly normalMatrix: Matrix;
    private readonly _surfacePage: PageTextures<SurfaceLayer>;

    public constructor(
        node: ChunkNode,
        public readonly data: ChunkData,
        stage: ChunkStage,
    ) {
        const parent = node.parent?.chunk as SceneChunk | undefined;
        this._surfacePage = data.surface ? new PageTextures(data.surface, stage.terrain.getScene()) : parent!._surfacePage;
        this.surface = this._surfacePage.bindingFor(data);
        this.normalMatrix = stage.normalMatrix;
        if (data.indices.length === 0) return;
        this.mesh = new ChunkMesh(stage.terrain, node, this, stage.pass);
        this.mesh.onBeforeDrawObservable.add(() => stage.onDraw(this));
        stage.dress(this.mesh);
    }

    public isDrawable(): boolean {
        return !this.mesh || isReadyToDraw(this.mesh, this.mesh.material!);
    }

    public setSelected(selected: boolean): void {
        if (!this.mesh || this.mesh.isEnabled(false) === selected) return;
        this.mesh.setEnabled(selected);
        // The host's selection octree knows only the meshes that existed when it was made.
        const dynamicContent = this.mesh.getScene().selectionOctree?.dynamicContent;
        const index = dynamicContent?.indexOf(this.mesh) ?? -1;
        if (selected && index < 0) dynamicContent?.push(this.mesh);
        else if (!selected && index >= 0) dynamicContent?.splice(index, 1);
    }

    public setSkirtDepth(metres: number): void {
        hangSkirts(this.data, metres);
        this.mesh?.getVertexBuffer(VertexBuffer.PositionKind)?.update(this.data.vertices);
    }

    public dispose(): void {
        this.mesh?.dispose();
        if (this.data.surface) this._surfacePage.dispose();
    }
}

/** Starts compiling the material for the active camera's pass if need be, and says whether that is done. */
export function isReadyToDraw(mesh: ChunkMesh, material: Material): boolean {
    const scene = mesh.getScene();
    const engine = scene.getEngine();
    const { currentRenderPassId } = engine;
    engine.currentRenderPassId = (scene.activeCameras?.[0] ?? scene.activeCamera)?.renderPassId ?? currentRenderPassId;
    const isReady = material.isReadyForSubMesh(mesh, mesh.subMeshes[0], false);
    engine.currentRenderPassId = currentRenderPassId;
    return isReady;
}
