import "@babylonjs/core/Physics/joinedPhysicsEngineComponent.js";
import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Ray } from "@babylonjs/core/Culling/ray.core.js";
import { KeyboardEventTypes } from "@babylonjs/core/Events/keyboardEvents.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateCapsule } from "@babylonjs/core/Meshes/Builders/capsuleBuilder.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { CharacterSupportedState, PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import { PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsAggregate } from "@babylonjs/core/Physics/v2/physicsAggregate.js";
import { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Scene } from "@babylonjs/core/scene.js";
import HavokPhysics from "@babylonjs/havok";
import type { TerrainSystem } from "../src/index.js";
import { floorAt } from "./flyCamera.js";
import { makeBuildingsSolid } from "./valley/solidBuildings.js";

const GRAVITY = new Vector3(0, -9.81, 0);
const HEIGHT = 1.8;
const EYES = new Vector3(0, 0.75, 0);
/** Metres a second. */
const WALK = 4;
const RUN = 12;
const JUMP = 5;
const THROW = 16;
/** Metres ahead at which a step is hopped onto. */
const STEP_REACH = 1.1;
const MAX_BALLS = 60;
const FOCUS_RADIUS = 30;

let started: Promise<void> | undefined;

export function startPhysicsAsync(scene: Scene): Promise<void> {
    started ??= HavokPhysics().then((havok) => void scene.enablePhysics(GRAVITY, new HavokPlugin(true, havok)));
    return started;
}

function throwBall(terrain: TerrainSystem, camera: FreeCamera): Mesh {
    const scene = terrain.getScene();
    const ahead = camera.getDirection(Vector3.Forward());
    const ball = Object.assign(CreateSphere("ball", { diameter: 0.5, segments: 12 }, scene), {
        position: camera.position.add(ahead),
        receiveShadows: true,
    });
    ball.material = Object.assign(new StandardMaterial("ball", scene), {
        diffuseColor: Color3.FromHSV(360 * Math.random(), 0.7, 0.9),
    });
    const { body } = new PhysicsAggregate(ball, PhysicsShapeType.SPHERE, { mass: 1, restitution: 0.5 }, scene);
    body.setAngularDamping(0.8);
    body.setLinearVelocity(ahead.scale(THROW));
    terrain.shadows?.addShadowCaster(ball);
    return ball;
}

/** Whether exactly one block is in the way. The character controller's own step-up slips off an edge that tall. */
function isStepAhead(terrain: TerrainSystem, middle: Vector3, velocity: Vector3): boolean {
    const ahead = velocity.normalizeToNew();
    const isBlocked = (overFeet: number): boolean =>
        terrain.raycast(new Ray(middle.add(new Vector3(0, overFeet - HEIGHT / 2, 0)), ahead, STEP_REACH)) !== null;
    return velocity.lengthSquared() > 0 && isBlocked(0.5) && !isBlocked(1.5);
}

/** Puts the camera in the head of a character who stands on the ground below it. Returns a function that goes back to flying. */
export function walk(terrain: TerrainSystem, camera: FreeCamera, climbsBlocks: boolean): () => void {
    const scene = terrain.getScene();
    const physics = terrain.enablePhysics();
    const keyboard = camera.inputs.attached.keyboard;
    camera.inputs.remove(keyboard);
    const { min, max } = terrain.getBounds();
    // The body is seen only as its shadow.
    const body = Object.assign(CreateCapsule("walker", { height: HEIGHT, radius: 0.25 }, scene), {
        layerMask: 0,
        isPickable: false,
    });
    body.position = Vector3.Clamp(camera.position, min.scale(0.95), max.scale(0.95));
    terrain.shadows?.addShadowCaster(body);
    let focus = terrain.addFocus(body, FOCUS_RADIUS);
    const balls: Mesh[] = [];
    const held = new Set<string>();
    let character: PhysicsCharacterController | undefined;

    const keys = scene.onKeyboardObservable.add(({ type, event }) => {
        held[type === KeyboardEventTypes.KEYDOWN ? "add" : "delete"](event.code);
        if (type !== KeyboardEventTypes.KEYDOWN || event.code !== "KeyF") return;
        if (balls.push(throwBall(terrain, camera)) > MAX_BALLS) balls.shift()!.dispose(false, true);
    });
    const steps = scene.onAfterPhysicsObservable.add(() => {
        makeBuildingsSolid(scene);
        const ground = floorAt(terrain, body.position);
        if (!character && ground === undefined) return;
        if (!character) {
            const start = new Vector3(body.position.x, ground! + HEIGHT, body.position.z);
            character = new PhysicsCharacterController(start, { capsuleHeight: HEIGHT, capsuleRadius: 0.35 }, scene);
            // Making the character a focus also lifts it when the ground is raised under it.
            focus.dispose();
            focus = terrain.addFocus(character, FOCUS_RADIUS);
        }
        const seconds = Math.min(Math.max(scene.getEngine().getDeltaTime(), 1) / 1000, 0.1);
        const axis = (more: string, less: string): number => Number(held.has(more)) - Number(held.has(less));
        const velocity = new Vector3(axis("KeyD", "KeyA"), 0, axis("KeyW", "KeyS"))
            .normalize()
            .scaleInPlace(held.has("ShiftLeft") ? RUN : WALK);
        velocity.applyRotationQuaternionInPlace(new Vector3(0, camera.rotation.y, 0).toQuaternion());
        const jumps = held.has("Space") || (climbsBlocks && isStepAhead(terrain, body.position, velocity));
        const support = character.checkSupport(seconds, Vector3.Down());
        const slope = support.averageSurfaceNormal;
        if (support.supportedState !== CharacterSupportedState.SUPPORTED)
            velocity.y = character.getVelocity().y + GRAVITY.y * seconds;
        else velocity.y = -(velocity.x * slope.x + velocity.z * slope.z) / slope.y + (jumps ? JUMP : 0);
        character.setVelocity(velocity);
        character.integrate(seconds, support, GRAVITY);
        body.position.copyFrom(character.getPosition());
        body.position.addToRef(EYES, camera.position);
    });
    return () => {
        for (const observer of [keys, steps]) observer.remove(true);
        for (const part of [character, focus, body, physics]) part?.dispose();
        for (const ball of balls) ball.dispose(false, true);
        camera.inputs.add(keyboard);
    };
}
