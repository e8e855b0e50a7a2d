// Every member of Babylon's that we use and that is not public. The linter refuses one in src/babylon/ that is not listed here.

/** By the class that declares them. */
export const MEMBERS = {
    AbstractEngine: "_activeChannel _compiledEffects _features",
    AbstractMesh: "_checkCollision _resyncLightSources",
    Camera: "rigCameras",
    CascadedShadowGenerator:
        "_computeCascadeFrustum _computeFrustumInWorldSpace _createTargetRenderTexture _frustumCenter _initializeShadowMap " +
        "_shadowMaxZ _splitFrustum _viewSpaceFrustumsZ",
    Collider: "_basePointWorld _radius _testTriangle _velocity",
    DrawWrapper: "_forceRebindOnNextCall _wasPreviouslyReady",
    Effect: "_allFallbacksProcessed _bindTexture _compilationError _fragmentSourceCode _vertexSourceCode",
    FrameGraphObjectRendererTask: "_textureHeight",
    Geometry: "_boundingInfo",
    HavokPlugin: "_getOrCreateWorldRegion _hknp _shapes",
    ImageProcessingConfiguration: "_applyByPostProcess",
    Light: "_markMeshesAsLightDirty _shadowGenerators",
    MaterialDefines: "_renderId",
    MaterialPluginBase: "_enable",
    MaterialPluginManager: "_activePlugins _activePluginsForExtraEvents _addPlugin _plugins",
    Mesh: "_freeze _thinInstanceDataStorage",
    Node: "_internalMetadata _isDirty _parentContainer isSynchronized",
    NodeMaterial: "_buildWasSuccessful _sharedData",
    NodeMaterialBlock: "_buildBlock _codeVariableName _deserialize _dumpPropertiesCode",
    NodeMaterialBuildState:
        "_attributeDeclaration _declareOutput _emit2DArraySampler _emit2DSampler _emitFunction _emitUniformFromString " +
        "_emitVaryingFromString _getFreeVariableName _samplerDeclaration _uniformDeclaration _varyingTransfer _vertexState",
    ObjectRenderer: "_isFrozen",
    Observer: "_willBeUnregistered",
    PhysicsBody: "_pluginData _pluginDataInstances",
    PhysicsCharacterController: "_body",
    PhysicsShape: "_pluginData",
    RenderingGroup: "_alphaTestSubMeshes _depthOnlySubMeshes _opaqueSubMeshes _transparentSubMeshes",
    RenderingManager: "_renderingGroups",
    Scene: "_activeCamera _activeMeshesFrozen _renderRenderTarget _renderTargets",
    ShadowGenerator: "_applyFilterValues _createTargetRenderTexture _getCamera _scene _shadowMap _textureType",
    SubMesh: "_drawWrappers _getDrawWrapper _wasDispatched",
    TransformNode: "_indexInSceneTransformNodesArray",
    UniformBuffer: "_updateMatrixForUniformOverride",
    Vector3: "_x _y _z",
    _ThinInstanceDataStorage: "instancesCount matrixData",
    // These are no classes.
    exports: "GetClass RegisterClass",
    havokBody: "hpBodyId worldRegion",
    havokWorld: "floatingOrigin",
    savedMaterial: "_imageProcessingConfiguration",
};

export const WEBGPU_MEMBERS = {
    WebGPUCacheBindGroups: "_Cache",
    WebGPUEngine: "_cacheBindGroups _device _scissorCached",
    WebGPUPipelineContext: "stages",
};

/** The test of the Node Material Editor checks these, since it has one open. */
export const EDITOR_MEMBERS = { NodeEditor: "_CurrentState", GlobalState: "_previewManager", GraphNode: "_ownerCanvas" };

/** Resolves to the listed members that real objects lack. `B` is all of Babylon, and `havok` is Havok's module. */
export async function findMissingMembersAsync(B, havok, backend) {
    const canvas = Object.assign(document.createElement("canvas"), { width: 8, height: 8 });
    const engine = backend === "webgpu" ? new B.WebGPUEngine(canvas) : new B.Engine(canvas);
    await engine.initAsync?.();
    const scene = new B.Scene(engine, { useFloatingOrigin: true });
    const objects = {
        ...(await drawnObjectsAsync(B, scene)),
        ...physicsObjects(B, scene, havok),
        ...(await frameGraphObjectsAsync(B, scene)),
    };
    const missing = Object.entries({ ...MEMBERS, ...(engine.isWebGPU && WEBGPU_MEMBERS) }).flatMap(([owner, names]) =>
        names
            .split(" ")
            .filter((name) => !(name in Object(objects[owner])))
            .map((name) => `${owner}.${name}`),
    );
    engine.dispose();
    return missing;
}

/** Many members exist only once their object has been used, so this draws a frame. */
async function drawnObjectsAsync(B, scene) {
    const engine = scene.getEngine();
    const camera = new B.FreeCamera("camera", new B.Vector3(0, 0, -5), scene);
    const light = new B.DirectionalLight("sun", new B.Vector3(1, -1, 0), scene);
    const cascades = new B.CascadedShadowGenerator(16, light);
    const mesh = B.MeshBuilder.CreateBox("box", {}, scene);
    const graph = new B.NodeMaterial("graph", scene, { shaderLanguage: engine.isWebGPU ? 1 : 0 });
    graph.setToDefault();
    graph.build();
    mesh.material = graph;
    const standard = new B.StandardMaterial("standard", scene);
    await scene.whenReadyAsync(true);
    engine.beginFrame();
    scene.render();
    engine.endFrame();

    const [subMesh] = mesh.subMeshes;
    const wrapper = subMesh._drawWrappers?.find((one) => one?.effect);
    const collider = new B.Collider();
    collider._initialize(B.Vector3.Zero(), B.Vector3.Down(), 0.1);
    // Babylon itself gives a geometry bounds only while its data has yet to be loaded. No mesh uses this one, so it never is.
    const bounds = { boundingBoxMinimum: [0, 0, 0], boundingBoxMaximum: [1, 1, 1] };
    const geometry = B.Geometry.Parse({ id: "unloaded", delayLoadingFile: "none", ...bounds }, scene, "");
    return {
        AbstractEngine: engine,
        AbstractMesh: mesh,
        Camera: camera,
        CascadedShadowGenerator: cascades,
        Collider: collider,
        DrawWrapper: wrapper,
        MaterialDefines: wrapper?.defines,
        Effect: wrapper?.effect,
        Geometry: geometry,
        ImageProcessingConfiguration: scene.imageProcessingConfiguration,
        Light: light,
        MaterialPluginBase: standard.detailMap,
        MaterialPluginManager: standard.pluginManager,
        Mesh: mesh,
        Node: mesh,
        NodeMaterial: graph,
        NodeMaterialBlock: graph.attachedBlocks[0],
        NodeMaterialBuildState: graph._fragmentCompilationState,
        Observer: new B.Observable().add(() => {}),
        RenderingGroup: scene.renderingManager.getRenderingGroup(0),
        RenderingManager: scene.renderingManager,
        Scene: scene,
        ShadowGenerator: new B.ShadowGenerator(16, new B.DirectionalLight("moon", B.Vector3.Down(), scene)),
        SubMesh: subMesh,
        TransformNode: new B.TransformNode("node", scene),
        UniformBuffer: B.UniformBuffer.prototype,
        Vector3: JSON.parse(JSON.stringify(B.Vector3.One())),
        WebGPUCacheBindGroups: engine._cacheBindGroups?.constructor,
        WebGPUEngine: engine,
        WebGPUPipelineContext: wrapper?.effect.getPipelineContext(),
        _ThinInstanceDataStorage: mesh._thinInstanceDataStorage,
        exports: B,
        savedMaterial: graph.serialize(),
    };
}

function physicsObjects(B, scene, havok) {
    const plugin = new B.HavokPlugin(false, havok);
    scene.enablePhysics(B.Vector3.Down(), plugin);
    const body = new B.PhysicsBody(new B.TransformNode("ball", scene), B.PhysicsMotionType.DYNAMIC, false, scene);
    return {
        HavokPlugin: plugin,
        PhysicsBody: body,
        PhysicsCharacterController: new B.PhysicsCharacterController(B.Vector3.Zero(), {}, scene),
        PhysicsShape: new B.PhysicsShapeSphere(B.Vector3.Zero(), 1, scene),
        havokBody: body._pluginData,
        havokWorld: body._pluginData?.worldRegion,
    };
}

async function frameGraphObjectsAsync(B, scene) {
    const graph = new B.FrameGraph(scene);
    const task = new B.FrameGraphObjectRendererTask("draw", graph, scene);
    task.camera = scene.activeCamera;
    task.objectList = { meshes: [], particleSystems: [] };
    task.targetTexture = B.backbufferColorTextureHandle;
    graph.addTask(task);
    await graph.buildAsync();
    return { FrameGraphObjectRendererTask: task, ObjectRenderer: task.objectRenderer };
}
