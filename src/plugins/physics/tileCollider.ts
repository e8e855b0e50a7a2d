import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import {
    PhysicsShapeContainer,
    PhysicsShapeHeightField,
    PhysicsShapeMesh,
    PhysicsShapeSphere,
    type PhysicsShape,
} from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { SolidPatch } from "../../core/exactSurface.js";
import { reverseRows } from "../../core/reverseRows.js";
import type { TerrainSpace } from "../../scene/terrainSpace.js";
import type { PhysicsSettings } from "./settings.js";
import { trianglesToWorld } from "../../gameplay/regionMesh.js";
import { markAsHelper } from "../../scene/userNodes.js";

interface Part {
    shape: PhysicsShape;
    /** In the world. */
    position: Vector3;
    rotation: Quaternion;
}

/**
 * One static body for a tile of ground, with the terrain's transform baked into its shapes. Havok 1.3 hangs when a moving trigger
 * touches a heightfield, or a mesh that is alone in a container, so both cases are avoided.
 */
export class TileCollider {
    public readonly body: PhysicsBody | undefined;
    public readonly hasHeightfield: boolean;
    private readonly _shapes: PhysicsShape[] = [];

    /** `anchor` is the body's position in large-world mode, where that decides which of Havok's worlds it is in. */
    public constructor(
        patches: SolidPatch[],
        space: TerrainSpace,
        anchor: Vector3 | undefined,
        settings: PhysicsSettings,
        scene: Scene,
    ) {
        this.hasHeightfield = patches.some((patch) => "heights" in patch);
        if (patches.length === 0) return;
        const parts = patches.map((patch) =>
            "heights" in patch ? heightfieldPart(patch, space, scene) : meshPart(patch, space, scene),
        );
        const node = new TransformNode("terrain collider", scene);
        markAsHelper(node);
        node.position.copyFrom(anchor ?? parts[0].position);
        const container = new PhysicsShapeContainer(scene);
        for (const { shape, position, rotation } of parts) container.addChild(shape, position.subtract(node.position), rotation);
        if (parts.length === 1 && !this.hasHeightfield)
            addDummyChild(container, parts[0].position.subtract(node.position), scene);
        this._shapes = [container, ...parts.map(({ shape }) => shape)];
        this._configureShapes(settings);
        this.body = new PhysicsBody(node, PhysicsMotionType.STATIC, false, scene);
        this.body.disableSync = true;
        this.body.shape = container;
    }

    public apply(settings: PhysicsSettings): void {
        const { membershipMask, collideMask } = settings;
        const container = this.body?.shape;
        if (!container) return;
        const isRefiltered =
            ((container.filterMembershipMask ^ membershipMask) | (container.filterCollideMask ^ collideMask)) !== 0;
        this._configureShapes(settings);
        // Havok applies new masks to bodies that already touch only when a shape changes. So swap the shape out and back in.
        if (isRefiltered) for (const shape of [this._shapes[1], container]) this.body!.shape = shape;
    }

    /** `isEngineAlive` is false once the game has disabled physics, which has already freed the engine's objects. */
    public dispose(isEngineAlive: boolean): void {
        if (!isEngineAlive) this.body?.transformNode.onDisposeObservable.clear();
        this.body?.transformNode.dispose();
        if (isEngineAlive) for (const shape of this._shapes) shape.dispose();
    }

    private _configureShapes({ friction, restitution, membershipMask, collideMask }: PhysicsSettings): void {
        for (const shape of this._shapes) {
            shape.material = { friction, restitution };
            shape.filterMembershipMask = membershipMask;
            shape.filterCollideMask = collideMask;
        }
    }
}

/** Adds a tiny child that collides with nothing, so that a mesh is not alone in its container. The container keeps it alive. */
function addDummyChild(container: PhysicsShapeContainer, position: Vector3, scene: Scene): void {
    const dummy = new PhysicsShapeSphere(Vector3.Zero(), 0.01, scene);
    dummy.filterMembershipMask = 0;
    dummy.filterCollideMask = 0;
    container.addChild(dummy, position);
    dummy.dispose();
}

function heightfieldPart(
    { heights, samples, x, z, width, depth }: Extract<SolidPatch, { heights: unknown }>,
    space: TerrainSpace,
    scene: Scene,
): Part {
    const { scale } = space;
    const base = heights[heights.length >> 1];
    const data = new Float32Array(heights.length);
    for (let at = 0; at < data.length; at++) data[at] = (heights[at] - base) * scale.y;
    // The shape's first row is at +z.
    reverseRows(data, samples);
    return {
        shape: new PhysicsShapeHeightField(width * scale.x, depth * scale.z, samples, samples, data, scene),
        position: Vector3.TransformCoordinates(new Vector3(x + width / 2, base, z + depth / 2), space.toWorld),
        rotation: Quaternion.FromRotationMatrix(space.rotation),
    };
}

function meshPart(triangles: Exclude<SolidPatch, { heights: unknown }>, space: TerrainSpace, scene: Scene): Part {
    const position = trianglesToWorld(triangles, space);
    const mesh = new Mesh("terrain collider", scene);
    mesh.setVerticesData("position", triangles.positions);
    mesh.setIndices(triangles.indices);
    const shape = new PhysicsShapeMesh(mesh, scene);
    mesh.dispose();
    return { shape, position, rotation: Quaternion.Identity() };
}
