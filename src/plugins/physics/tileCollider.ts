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
import type { TerrainSpace } from "../../scene/terrainSpace.js";
import type { PhysicsSettings } from "./settings.js";
import { trianglesToWorld } from "../../gameplay/regionMesh.js";

interface Part {
    shape: PhysicsShape;
    /** In the world. */
    position: Vector3;
    rotation: Quaternion;
}

/**
 * One static body for a tile of ground. The terrain's transform is baked into its shapes. Havok 1.3 stays in a step for ever when a
 * moving trigger touches a heightfield, or a mesh that is alone in a container.
 */
export class TileCollider {
    public readonly body: PhysicsBody | undefined;
    public readonly hasHeightfield: boolean;
    private readonly _shapes: PhysicsShape[] = [];

    /** `anchor` is where the body must stand, if that matters: in large-world mode it decides which of Havok's worlds it is in. */
    public constructor(patches: SolidPatch[], space: TerrainSpace, anchor: Vector3 | undefined, scene: Scene) {
        this.hasHeightfield = patches.some((patch) => "heights" in patch);
        if (patches.length === 0) return;
        const parts = patches.map((patch) =>
            "heights" in patch ? heightfieldPart(patch, space, scene) : meshPart(patch, space, scene),
        );
        const node = Object.assign(new TransformNode("terrain collider", scene), {
            doNotSerialize: true,
            reservedDataStore: { hidden: true },
        });
        node.position.copyFrom(anchor ?? parts[0].position);
        const container = new PhysicsShapeContainer(scene);
        for (const { shape, position, rotation } of parts) container.addChild(shape, position.subtract(node.position), rotation);
        if (parts.length === 1 && !this.hasHeightfield) addSpeck(container, parts[0].position.subtract(node.position), scene);
        this._shapes = [container, ...parts.map(({ shape }) => shape)];
        this.body = Object.assign(new PhysicsBody(node, PhysicsMotionType.STATIC, false, scene), {
            disableSync: true,
            shape: container,
        });
    }

    public apply({ friction, restitution, membershipMask, collideMask }: PhysicsSettings): void {
        const container = this.body?.shape;
        if (!container) return;
        const isRefiltered =
            ((container.filterMembershipMask ^ membershipMask) | (container.filterCollideMask ^ collideMask)) !== 0;
        for (const shape of this._shapes) {
            Object.assign(shape, {
                material: { friction, restitution },
                filterMembershipMask: membershipMask,
                filterCollideMask: collideMask,
            });
        }
        // Havok filters a pair of bodies only when they come near each other, or one is given another shape.
        if (isRefiltered) for (const shape of [this._shapes[1], container]) this.body!.shape = shape;
    }

    /** `isEngineAlive` is false once the host has disabled physics, which has freed the engine's side already. */
    public dispose(isEngineAlive: boolean): void {
        if (!isEngineAlive) this.body?.transformNode.onDisposeObservable.clear();
        this.body?.transformNode.dispose();
        if (isEngineAlive) for (const shape of this._shapes) shape.dispose();
    }
}

/** A second child, which touches nothing. The container keeps it alive. */
function addSpeck(container: PhysicsShapeContainer, position: Vector3, scene: Scene): void {
    const speck = Object.assign(new PhysicsShapeSphere(Vector3.Zero(), 0.01, scene), {
        filterMembershipMask: 0,
        filterCollideMask: 0,
    });
    container.addChild(speck, position);
    speck.dispose();
}

function heightfieldPart(
    { heights, samples, x, z, width, depth }: Extract<SolidPatch, { heights: unknown }>,
    space: TerrainSpace,
    scene: Scene,
): Part {
    const { scale } = space;
    const base = heights[heights.length >> 1];
    // The shape's first row is at +z.
    const data = heights.map(
        (_, at) => (heights[(samples - 1 - Math.floor(at / samples)) * samples + (at % samples)] - base) * scale.y,
    );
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
