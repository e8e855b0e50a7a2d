import type { CascadedShadowGenerator } from "@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Box } from "../core/box.js";
import { ALL_BUT_NEAR_PLANE, Frustum, OUTSIDE } from "../core/tree/frustum.js";
import { BLUR_RADIUS, CASCADE_ROW } from "../material/sunLight.js";
import { CoveredAreas } from "./coveredAreas.js";
import type { MapFrame } from "./shadowUniforms.js";

const point = new Vector3();
const area = { left: 0.5, right: 0.5, bottom: 0.5, top: 0.5 };

/** False also for the empty root of an imported model. */
export function isDrawn(mesh: AbstractMesh): boolean {
    return mesh.isEnabled() && mesh.isVisible && mesh.subMeshes?.length > 0;
}

/** One layer of the shadow map in this frame: where it lies, and what casts into it. */
export class Cascade implements MapFrame {
    public view = Matrix.Identity();
    public transform = Matrix.Identity();
    public near = 0;
    public far = 1;
    public width = 1;
    public size = 1;
    public readonly casters: AbstractMesh[] = [];
    /** Whether the layer is known to hold nothing, so that it need not be cleared again. */
    public isClear = false;
    /** The last result of `findCoveredAreas`. */
    public readonly covered = new CoveredAreas();
    private readonly _frustum = new Frustum();
    private readonly _box = new Box();

    public constructor(private readonly _index: number) {}

    /** Takes its place from the generator, whose matrices must be this frame's, and lists the meshes that reach into it. */
    public update(generator: CascadedShadowGenerator, meshes: readonly AbstractMesh[]): void {
        const min = generator.getCascadeMinExtents(this._index)!;
        const max = generator.getCascadeMaxExtents(this._index)!;
        this.view = generator.getCascadeViewMatrix(this._index)!;
        this.transform = generator.getCascadeTransformMatrix(this._index)!;
        this.near = min.z;
        this.far = max.z;
        this.width = max.x - min.x;
        this.size = generator.mapSize;
        this._frustum.setFromMatrix(this.transform.m, generator.getLight().getEngine().useReverseDepthBuffer);
        this.casters.length = 0;
        for (let index = 0; index < meshes.length; index++) if (this._holds(meshes[index])) this.casters.push(meshes[index]);
    }

    /** The texels that the casters can have written. */
    public findCoveredAreas(): CoveredAreas {
        const { m } = this.transform;
        const half = this.size / 2;
        this.covered.clear();
        for (let index = 0; index < this.casters.length; index++) {
            const mesh = this.casters[index];
            const { centerWorld: centre, extendSizeWorld: reach } = mesh.getBoundingInfo().boundingBox;
            // Bounds do not follow what the vertex shader moves.
            const isLoose =
                mesh.alwaysSelectAsActiveMesh ||
                mesh.skeleton ||
                mesh.morphTargetManager ||
                mesh.bakedVertexAnimationManager ||
                mesh.material?.shadowDepthWrapper;
            const x = centre.x * m[0] + centre.y * m[4] + centre.z * m[8] + m[12];
            const y = centre.x * m[1] + centre.y * m[5] + centre.z * m[9] + m[13];
            const across = isLoose ? Infinity : reach.x * Math.abs(m[0]) + reach.y * Math.abs(m[4]) + reach.z * Math.abs(m[8]);
            const up = isLoose ? Infinity : reach.x * Math.abs(m[1]) + reach.y * Math.abs(m[5]) + reach.z * Math.abs(m[9]);
            area.left = Math.max(1 + x - across, 0) * half;
            area.right = Math.min(1 + x + across, 2) * half;
            area.bottom = Math.max(1 + y - up, 0) * half;
            area.top = Math.min(1 + y + up, 2) * half;
            this.covered.add(area);
        }
        return this.covered;
    }

    /** Writes its own number in each of the rows that have one for every cascade. */
    public writeRows(rows: Float32Array, eye: Vector3, bias: number): void {
        const { size, _index: lane } = this;
        const { whole } = this.covered;
        rows[4 * CASCADE_ROW.scale + lane] = 1 / this.width;
        Vector3.TransformCoordinatesToRef(eye, this.transform, point);
        rows[4 * CASCADE_ROW.eye + lane] = point.x / 2;
        rows[4 * (CASCADE_ROW.eye + 1) + lane] = point.y / 2;
        Vector3.TransformCoordinatesToRef(eye, this.view, point);
        // Babylon adds one and a half times the bias to what it stores. The same is added here, or it would eat into the shadow.
        rows[4 * (CASCADE_ROW.eye + 2) + lane] = (point.z - this.near) / this.width + 1.5 * bias - 0.5;
        for (let axis = 0; axis < 2; axis++) {
            const from = (axis === 0 ? whole.left : whole.bottom) / size;
            const to = (axis === 0 ? whole.right : whole.top) / size;
            const reach = (to - from) / 2 + (BLUR_RADIUS + 2) / size;
            rows[4 * (CASCADE_ROW.middle + axis) + lane] = (from + to - 1) / 2;
            rows[4 * (CASCADE_ROW.reach + axis) + lane] = this.casters.length > 0 ? reach : -1;
        }
    }

    private _holds(mesh: AbstractMesh): boolean {
        if (!isDrawn(mesh)) return false;
        if (mesh.alwaysSelectAsActiveMesh) return true;
        const { minimumWorld: min, maximumWorld: max } = mesh.getBoundingInfo().boundingBox;
        const box = this._box;
        box.minX = min.x;
        box.minY = min.y;
        box.minZ = min.z;
        box.maxX = max.x;
        box.maxY = max.y;
        box.maxZ = max.z;
        // Depth is clamped, so what lies nearer the sun than the cascade still casts into it.
        return this._frustum.classify(box, ALL_BUT_NEAR_PLANE) !== OUTSIDE;
    }
}
