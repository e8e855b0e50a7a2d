// Balls roll on Havok colliders, which the terrain makes under whatever moves.
export async function createScene(engine, canvas) {
    await BABYLON.Tools.LoadScriptAsync("https://cdn.jsdelivr.net/npm/babylon-terrain-system@0.2.0/dist/babylon.terrain.js");
    const { ProceduralSource, TerrainSystem } = BABYLON_TERRAIN;

    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.68, 0.79, 0.91);
    scene.fogMode = BABYLON.Scene.FOGMODE_EXP;
    scene.fogDensity = 0.002;
    scene.fogColor = new BABYLON.Color3(0.68, 0.79, 0.91);
    const camera = new BABYLON.ArcRotateCamera("camera", -1.5, 1.2, 52, new BABYLON.Vector3(0, 4, 0), scene);
    camera.wheelDeltaPercentage = 0.01;
    camera.attachControl(canvas);
    const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.6, -0.7, 0.35), scene);
    sun.diffuse = new BABYLON.Color3(1.1, 1, 0.85);
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).diffuse = new BABYLON.Color3(0.4, 0.47, 0.6);

    const height = (x, z) =>
        16 * (1 - Math.exp(-(x * x + z * z) / 700)) + Math.hypot(x, z) * 0.06 * Math.sin(x / 17) * Math.cos(z / 21);
    const terrain = await TerrainSystem.CreateAsync(
        "hollow",
        { source: new ProceduralSource({ width: 600, height }), sun },
        scene,
    );

    // The Playground starts Havok for a snippet that names its plugin.
    scene.enablePhysics(new BABYLON.Vector3(0, -9.81, 0), new BABYLON.HavokPlugin());
    terrain.enablePhysics({ friction: 0.8 });

    for (let index = 0; index < 24; index++) {
        const ball = BABYLON.MeshBuilder.CreateSphere("ball", { diameter: 2, segments: 12 }, scene);
        ball.position.set(16 * Math.sin(index), 12 + index / 2, 16 * Math.cos(index));
        ball.material = new BABYLON.StandardMaterial("ball", scene);
        ball.material.diffuseColor = BABYLON.Color3.FromHSV(15 * index, 0.7, 0.9);
        terrain.shadows.addShadowCaster(ball);
        new BABYLON.PhysicsAggregate(ball, BABYLON.PhysicsShapeType.SPHERE, { mass: 1, restitution: 0.4 }, scene);
    }
    BABYLON_TERRAIN.AddTerrainToInspector(scene);
    return scene;
}
