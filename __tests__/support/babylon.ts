// The parts of Babylon that the browser tests use as a host would.
import "@babylonjs/core/Culling/Octrees/octreeSceneComponent.js";

export { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
export { PointLight } from "@babylonjs/core/Lights/pointLight.js";
export { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
export { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
export { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
export { Plane } from "@babylonjs/core/Maths/math.plane.js";
export { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
export { Viewport } from "@babylonjs/core/Maths/math.viewport.js";
export { Mesh } from "@babylonjs/core/Meshes/mesh.js";
export { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
export { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";
