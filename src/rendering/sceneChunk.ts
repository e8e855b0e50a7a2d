import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type {} from "@babylonjs/core/Culling/Octrees/octreeSceneComponent.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { hangSkirts, piecesOf, type ChunkData, type SoilLayer, type SurfaceLayer } from "../core/tree/chunkData.js";
import type { Chunk, ChunkNode } from "../core/tree/chunkNode.js";
import type { ChunkShading, TerrainShading } from "../material/chunkShading.js";
import { handOverShaders, isReadyToDraw } from "../babylon/compilation.js";
import { noteRelease } from "../babylon/bindGroups.js";
import { ChunkMesh, type CameraPass } from "./chunkMesh.js";
import { PageTextures, type UploadedPages } from "./pageTextures.js";

/** What all chunks of one terrain share. */
export interface ChunkStage {
    readonly node: TransformNode;
    readonly shading: TerrainShading;
    readonly pass: CameraPass;
    readonly pages: UploadedPages;
    /** Gives a new mesh its material and the terrain's flags. */
    applyMaterial(mesh: ChunkMesh): void;
    onDraw(mesh: ChunkMesh): void;
}

/** A node's mesh and pages in the scene. */
export class SceneChunk implements Chunk, ChunkShading {
    /** None where the node is all hole, or the host has disposed them. */
    public meshes: ChunkMesh[];
    public readonly terrain: TerrainShading;
    public readonly depth: number;
    public readonly colors: PageTextures<"colors"> | undefined;
    private _surface: PageTextures<SurfaceLayer> | undefined;
    private _soil: PageTextures<SoilLayer> | undefined;
    private readonly _palette: PageTextures<"blocks"> | undefined;

    public constructor(
        private readonly _node: ChunkNode,
        public readonly data: ChunkData,
        stage: ChunkStage,
        replaced?: SceneChunk,
    ) {
        const scene = stage.node.getScene();
        this.terrain = stage.shading;
        this.depth = _node.depth;
        if (replaced && replaced.data.surface === data.surface && replaced.data.soil === data.soil) {
            // An edit changed the same pages in place, so their textures can be reused.
            this._surface = replaced._surface;
            this._soil = replaced._soil;
            replaced._surface = undefined;
            replaced._soil = undefined;
            this.refreshPages();
        } else {
            this._surface = data.surface && new PageTextures(data.surface, scene, stage.pages);
            this._soil = data.soil && new PageTextures(data.soil, scene, stage.pages);
        }
        this.colors = data.colors && new PageTextures(data.colors, scene, stage.pages);
        this._palette = data.palette && new PageTextures(data.palette, scene, stage.pages);
        this.meshes = piecesOf(data).map((piece, index) => {
            const mesh = new ChunkMesh(stage.node, _node, this, stage.pass, piece);
            // A closure made here would keep `replaced`, and all its data.
            mesh.onBeforeDrawObservable.add(stage.onDraw.bind(stage, mesh));
            mesh.onDisposeObservable.add(this._forget.bind(this, mesh));
            stage.applyMaterial(mesh);
            if (replaced?.meshes[index]) handOverShaders(replaced.meshes[index], mesh);
            return mesh;
        });
    }

    /** Its own page, or the nearest ancestor's. An ancestor can be built again, so it is looked up each time. */
    public get surface(): PageTextures<SurfaceLayer> | undefined {
        return this._surface ?? this._parent?.surface;
    }

    public get soil(): PageTextures<SoilLayer> | undefined {
        return this._surface ? undefined : (this._soil ?? this._parent?.soil);
    }

    public get palette(): PageTextures<"blocks"> | undefined {
        return this._palette ?? this._parent?.palette;
    }

    public get hasSoils(): boolean {
        return this.data.hasSoils ?? this.soil !== undefined;
    }

    private get _parent(): SceneChunk | undefined {
        return this._node.parent?.chunk as SceneChunk | undefined;
    }

    public isDrawable(): boolean {
        return this.meshes.every(isReadyToDraw);
    }

    public setSelected(selected: boolean): void {
        for (const mesh of this.meshes) {
            if (mesh.isEnabled(false) === selected) continue;
            mesh.setEnabled(selected);
            // The host's selection octree knows only the meshes that existed when it was made.
            const dynamicContent = mesh.getScene().selectionOctree?.dynamicContent;
            const index = dynamicContent?.indexOf(mesh) ?? -1;
            if (selected && index < 0) dynamicContent?.push(mesh);
            else if (!selected && index >= 0) dynamicContent?.splice(index, 1);
        }
    }

    public refreshPages(): void {
        for (const page of [this._surface, this._soil]) page?.refresh();
    }

    public setSkirtDepth(metres: number): void {
        hangSkirts(this.data, metres);
        this.meshes[0]?.getVertexBuffer(VertexBuffer.PositionKind)?.update(this.data.vertices);
    }

    public setBorders(sides: number): void {
        for (const mesh of this.meshes) mesh.setBorders(sides);
    }

    public dispose(): void {
        for (const mesh of this.meshes) {
            noteRelease(mesh.getEngine());
            mesh.dispose();
        }
        for (const page of [this._surface, this._soil, this._palette, this.colors]) page?.release();
    }

    private _forget(gone: ChunkMesh): void {
        this.meshes = this.meshes.filter((mesh) => mesh !== gone);
    }
}
