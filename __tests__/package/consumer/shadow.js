/** Resolves to the brightness of a plain in the sun, behind a ridge, and behind a box. `B` is Babylon, and `T` the library. */
export async function measureShadowsAsync(B, T, backend) {
    const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
    const engine = backend === "webgpu" ? new B.WebGPUEngine(canvas) : new B.Engine(canvas);
    await engine.initAsync?.();
    const scene = new B.Scene(engine);
    const camera = new B.FreeCamera("camera", new B.Vector3(0, 80, -0.1), scene);
    camera.setTarget(B.Vector3.Zero());
    const sun = new B.DirectionalLight("sun", new B.Vector3(1, -1, 0), scene);
    const heights = Float32Array.from({ length: 65 * 65 }, (_, at) => (Math.abs((at % 65) - 6) < 2 ? 16 : 0));
    const source = new T.HeightmapSource({ heights, columns: 65, rows: 65 }, { width: 64 });
    const soils = [{ name: "chalk", albedo: B.Color3.White() }];
    const terrain = await T.TerrainSystem.CreateAsync(
        "terrain",
        { source, sun, soils, soilTextureSize: 32, nearRange: 0 },
        scene,
    );
    terrain.shadows.mapSize = 256;
    const box = B.MeshBuilder.CreateBox("box", { size: 8 }, scene);
    box.position.set(0, 16, 0);
    terrain.shadows.addShadowCaster(box);
    const draw = () => {
        engine.beginFrame();
        scene.render();
        engine.endFrame();
    };
    draw();
    await terrain.whenSettledAsync();
    draw();
    await scene.whenReadyAsync(true);
    draw();
    const copy = new OffscreenCanvas(64, 64).getContext("2d", { willReadFrequently: true });
    copy.drawImage(canvas, 0, 0);
    const at = (x, y) => copy.getImageData(x, y, 1, 1).data[1];
    const levels = { sun: at(47, 12), ridge: at(16, 32), box: at(47, 32) };
    engine.dispose();
    return levels;
}
