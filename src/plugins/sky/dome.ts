import type {} from "@babylonjs/core/Culling/Octrees/octreeSceneComponent.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { CulledMesh } from "../../babylon/culledMesh.js";
import { markAsHelper } from "../../scene/userNodes.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { TerrainPreset } from "../../terrain/terrainPresets.js";
import { exemptFromEffects } from "../effects/activeEffects.js";
import { cloudLayerOf } from "../weather/cloudLayer.js";
import { WeatherPlugin } from "../weather/weather.js";
import { createCloudTexture, type CloudImages } from "./cloudTextures.js";
import { nightShareOf } from "./daylight.js";
import { CORNER_ATTRIBUTE, DomeMaterial } from "./domeMaterial.js";
import { DOME_ROWS, domePart } from "./domeShader.js";
import { skyColorsOf } from "./skyColor.js";

/** The steps that a ray takes through the clouds. */
const CLOUD_STEPS: Record<TerrainPreset, number> = { default: 14, low: 5 };
/** In tiles. The clouds stay at least this far above a camera, however high it flies. */
const LEAST_CLOUD_HEIGHT = 0.04;

/** A triangle that covers the screen. */
const CORNERS = [-1, -1, 3, -1, -1, 3];

/** The mesh that shows the sky, with its material and textures. */
export class Dome {
    public readonly mesh: CulledMesh;
    private readonly _material: DomeMaterial;
    private readonly _field: RawTexture;
    private readonly _detail: RawTexture;
    private readonly _rows = new Array<number>(4 * DOME_ROWS).fill(0);

    public constructor(
        private readonly _context: TerrainContext,
        images: CloudImages,
        public readonly preset: TerrainPreset,
    ) {
        const { node } = _context;
        const scene = node.getScene();
        const name = `${node.name} sky`;
        this._field = createCloudTexture(`${name} clouds`, images.field, scene);
        this._detail = createCloudTexture(`${name} cloud detail`, images.detail, scene);
        const mesh = new CulledMesh(name, scene, node);
        markAsHelper(mesh);
        exemptFromEffects(mesh);
        // All positions are 0, so that passes with shaders of their own, such as the depth renderer's, draw nothing.
        mesh.setVerticesData(VertexBuffer.PositionKind, new Float32Array(9));
        mesh.setVerticesData(CORNER_ATTRIBUTE, CORNERS, false, 2);
        mesh.setIndices([0, 1, 2]);
        this._material = new DomeMaterial(name, scene, domePart(CLOUD_STEPS[preset]), (effect) => this._bind(effect));
        mesh.material = this._material;
        mesh.alwaysSelectAsActiveMesh = true;
        mesh.isPickable = false;
        mesh.applyFog = false;
        this.mesh = mesh;
    }

    /** Once a frame. */
    public update(isShown: boolean): void {
        const { mesh } = this;
        mesh.isVisible = isShown;
        // The dome stays in the first rendering group, since it would cover what earlier groups have drawn.
        mesh.layerMask = this._context.node.layerMask;
        // The host's selection octree would otherwise cull it by its bounds, which are a point.
        const content = mesh.getScene().selectionOctree?.dynamicContent;
        if (content && !content.includes(mesh)) content.push(mesh);
    }

    public dispose(): void {
        const content = this.mesh.getScene().selectionOctree?.dynamicContent;
        if (content?.includes(this.mesh)) content.splice(content.indexOf(this.mesh), 1);
        this._material.dispose();
        this.mesh.dispose();
        this._field.dispose();
        this._detail.dispose();
    }

    private _bind(effect: Effect): void {
        const context = this._context;
        const colors = skyColorsOf(context);
        const layer = cloudLayerOf(context);
        colors.bind(effect);
        layer.bind(effect);
        const eye = context.node.getScene().activeCamera?.globalPosition ?? context.node.absolutePosition;
        const rows = this._rows;
        rows[0] = (eye.x * layer.tilesPerMetre - layer.drift.x) % 1;
        rows[1] = (eye.z * layer.tilesPerMetre - layer.drift.z) % 1;
        rows[2] = Math.max((layer.altitude - eye.y) * layer.tilesPerMetre, LEAST_CLOUD_HEIGHT);
        rows[3] = nightShareOf(colors.toSun.y);
        colors.daylight.cloudLit.toArray(rows, 4);
        rows[7] = 1 - colors.overcast;
        colors.daylight.cloudShade.toArray(rows, 8);
        rows[11] = context.use(WeatherPlugin).values.clouds;
        effect.setArray4("terrainDome", rows);
        effect.setTexture("domeField", this._field);
        effect.setTexture("domeDetail", this._detail);
    }
}
