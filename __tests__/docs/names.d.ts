// What a sample in the manual may use without declaring it. The test adds the package's classes and constants.
import * as BABYLON from "@babylonjs/core";
import type * as havok from "@babylonjs/havok";

declare global {
    export import Color3 = BABYLON.Color3;
    export import DirectionalLight = BABYLON.DirectionalLight;
    export import HavokPlugin = BABYLON.HavokPlugin;
    export import ImportMeshAsync = BABYLON.ImportMeshAsync;
    export import InputBlock = BABYLON.InputBlock;
    export import MeshBuilder = BABYLON.MeshBuilder;
    export import NodeMaterial = BABYLON.NodeMaterial;
    export import NodeMaterialBlockConnectionPointTypes = BABYLON.NodeMaterialBlockConnectionPointTypes;
    export import NullEngine = BABYLON.NullEngine;
    export import Scene = BABYLON.Scene;
    export import ShaderLanguage = BABYLON.ShaderLanguage;
    export import Vector3 = BABYLON.Vector3;
    const HavokPhysics: typeof havok.default;

    const engine: BABYLON.AbstractEngine;
    const scene: Scene;
    const camera: BABYLON.FreeCamera;
    const sun: DirectionalLight;
    const material: NodeMaterial;
    const water: Record<"reflectionTexture" | "refractionTexture", BABYLON.RenderTargetTexture>;
    const navigationPlugin: BABYLON.INavigationEnginePlugin;
    const navMeshParameters: BABYLON.INavMeshParameters;
    const bridge: BABYLON.Mesh, floor: BABYLON.Mesh, mesh: BABYLON.Mesh, player: BABYLON.Mesh, rockMesh: BABYLON.Mesh;

    const terrain: TerrainSystem, land: TerrainSystem;
    /** The one source that has calls of its own. */
    const source: VoxelSource;
    const myHeights: (x: number, z: number) => number;
    const myNoise: (x: number, z: number) => number;

    const x: number, y: number, z: number, mapSubX: number, mapSubZ: number;
    const center: Vector3, elsewhere: Vector3;
    const points: { x: number; z: number }[], corners: { x: number; z: number }[];
    const house: BABYLON.Mesh;
    const bytes: Uint8Array;
    const heights: Float32Array, ids: Float32Array, weights: Float32Array, mapData: Float32Array;
    const json: object, atlasJson: object;
}
