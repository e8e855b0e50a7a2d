// The atlas blocks with no terrain: eight soils from one texture, each repeating with no seam at any mip level.
export async function createScene(engine, canvas) {
    await BABYLON.Tools.LoadScriptAsync("https://cdn.jsdelivr.net/npm/babylon-terrain-system@0.2.0/dist/babylon.terrain.js");
    const { AtlasMipBlock, AtlasWrapBlock, DEFAULT_SOILS, SoilAtlas } = BABYLON_TERRAIN;

    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.68, 0.79, 0.91);
    const camera = new BABYLON.ArcRotateCamera("camera", -1.57, 0.85, 10.5, new BABYLON.Vector3(0, -0.6, 0), scene);
    camera.wheelDeltaPercentage = 0.01;
    camera.attachControl(canvas);

    const atlas = await SoilAtlas.CreateAsync(DEFAULT_SOILS, scene, { soilTextureSize: 256 });

    const shaderLanguage = engine.isWebGPU ? BABYLON.ShaderLanguage.WGSL : BABYLON.ShaderLanguage.GLSL;
    const material = new BABYLON.NodeMaterial("soils", scene, { shaderLanguage });
    const attribute = (name, type) => new BABYLON.InputBlock(name, undefined, type).setAsAttribute(name).output;

    const transform = new BABYLON.TransformBlock("transform");
    const vertex = new BABYLON.VertexOutputBlock("vertex");
    const matrix = new BABYLON.InputBlock("matrix").setAsSystemValue(BABYLON.NodeMaterialSystemValues.WorldViewProjection);
    attribute("position").connectTo(transform.vector);
    matrix.output.connectTo(transform.transform);
    transform.output.connectTo(vertex.vector);

    const wrap = new AtlasWrapBlock();
    const mip = new AtlasMipBlock();
    const fragment = new BABYLON.FragmentOutputBlock("fragment");
    wrap.atlas = atlas;
    attribute("uv").connectTo(wrap.uv);
    attribute("soil", BABYLON.NodeMaterialBlockConnectionPointTypes.Float).connectTo(wrap.tile);
    wrap.wrap.connectTo(mip.wrap);
    mip.albedo.connectTo(fragment.rgb);
    material.addOutputNode(vertex).addOutputNode(fragment);
    material.build();

    DEFAULT_SOILS.forEach(({ name }, index) => {
        const slab = BABYLON.MeshBuilder.CreateGround(name, { width: 2.4, height: 3.6 }, scene);
        slab.position.set(2.5 * (index % 4) - 3.75, 0, index < 4 ? -1.85 : 1.85);
        slab.setVerticesData("uv", [0, 3, 2, 3, 0, 0, 2, 0]);
        slab.setVerticesData("soil", [index, index, index, index], false, 1);
        slab.material = material;
    });
    return scene;
}
