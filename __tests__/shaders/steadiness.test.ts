import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("the branch method", ({ run }) => {
    // A GPU may take derivatives from other pixels than it compares for a texture. At worst they notice no step at all.
    test.each(["as they are", "blind"])(
        "a tile that changes from pixel to pixel keeps its colour, with derivatives %s",
        async (kind) => {
            const colors = await run(async (kind) => {
                if (kind === "blind") interceptShaders((text) => text.replace(/return mismatch\.x.*/, "return true;"));
                const { scene, look, settle } = await stage({ width: 128, height: 72 });
                const { createTileGraphAsync } = await extras.mips();
                const soils = imageSoils("green", "red", "green", "blue", "green").map((soil, index) => ({
                    ...soil,
                    name: `${index}`,
                }));
                const atlas = await T.SoilAtlas.CreateAsync(soils, scene, { soilTextureSize: 64, anisotropy: 16 });
                const graph = await createTileGraphAsync(atlas, 1, scene);
                const { tile } = graph.getBlockByName("Atlas wrap");
                const dice = "fract(43.7 * sin(dot(value, vec3(129.1, 0.0, 782.3))))";
                const choice = expressionOf(graph.getBlockByName("position").output, `vec3(1.0 + 2.0 * step(0.5, ${dice}))`);
                tile.connectedPoint.disconnectFrom(tile);
                wiring.wire(new (await extras.splitter()).VectorSplitterBlock("Choice"), { "xyz ": choice }).x.connectTo(tile);
                await wiring.buildAsync(graph);
                B.MeshBuilder.CreateGround("plane", { width: 200, height: 200 }, scene).material = graph;
                look([0, 1, 0], [0.3, 0, 1]);
                return [...new Set(groundOf(await settle()).map(String))].sort();
            }, kind);
            expect(colors).toEqual(["0,0,255", "255,0,0"]);
        },
    );
});
