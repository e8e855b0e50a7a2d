// Drives the real Node Material Editor, in its own window, with the mouse and the keyboard.

/** The editor then previews on a torus with no environment, which need no download, and is not allowed to fetch its font. */
export function keepEditorOffline(page) {
    return page.evaluate(() => {
        localStorage.setItem("PreviewType", "2");
        localStorage.setItem("EnvType", "0");
        // A new window inherits this at once, where a route would reach it too late.
        const policy = { httpEquiv: "Content-Security-Policy", content: "style-src 'self' 'unsafe-inline'" };
        document.head.append(Object.assign(document.createElement("meta"), policy));
    });
}

/** In the page. The middle of a block's title, or of one of its ports, in the editor's window. */
function findSpot([blockName, side, portName]) {
    const state = BABYLON.NodeEditor._CurrentState;
    const node = state.onGetNodeFromBlock(state.nodeMaterial.getBlockByName(blockName));
    const element = side ? node[side].find(({ portData }) => portData.data.name === portName).element : node._header;
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}

/** Runs `open`, and resolves when the editor that it opens shows the graph. */
export async function openEditor(page, open) {
    const [popup] = await Promise.all([page.waitForEvent("popup", { timeout: 100_000 }), open()]);
    await popup.setViewportSize({ width: 1500, height: 800 });
    await popup.locator("#graph-canvas").getByText("Fragment output").waitFor();
    const until = (body) => page.waitForFunction(body, null, { polling: 50, timeout: 100_000 });
    await until(() => BABYLON.NodeEditor._CurrentState._previewManager?._meshes?.length);
    // The editor takes this step by itself only for the shapes that it downloads.
    await page.evaluate(() => BABYLON.NodeEditor._CurrentState._previewManager._prepareScene());
    await until(() => BABYLON.NodeEditor._CurrentState._previewManager._material);
    await popup.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    // The software renderer would spend most of the test on the preview.
    await page.evaluate(() => BABYLON.NodeEditor._CurrentState._previewManager._engine.stopRenderLoop());

    /** Puts a block at a place in the window, in front of the others, so that the mouse can reach it. */
    const bring = (blockName, x, y) =>
        page.evaluate(
            ([blockName, x, y]) => {
                const state = BABYLON.NodeEditor._CurrentState;
                const node = state.onGetNodeFromBlock(state.nodeMaterial.getBlockByName(blockName));
                const canvas = node._ownerCanvas;
                // Far from the graph, the canvas is empty.
                Object.assign(canvas, { zoom: 1, x: 20_000, y: 20_000 });
                for (const other of canvas.nodes) if (other.x < -10_000 && Math.abs(other.x - (x - 20_000)) < 200) other.x = 0;
                Object.assign(node, { x: x - 20_000, y: y - 20_000 });
            },
            [blockName, x, y],
        );
    const spot = (...what) => page.evaluate(findSpot, what);
    const entry = (label) => popup.locator(".draggableLine").getByText(label, { exact: true });
    return {
        popup,
        entry,
        /** Drags an entry of the palette onto the canvas. */
        add: (label) => entry(label).dragTo(popup.locator("#graph-canvas"), { targetPosition: { x: 900, y: 500 } }),
        async remove(blockName) {
            await bring(blockName, 40, 40);
            await popup.mouse.click(...(await spot(blockName)));
            await popup.keyboard.press("Delete");
        },
        async wire(fromBlock, output, toBlock, input) {
            await bring(fromBlock, 40, 40);
            await bring(toBlock, 440, 40);
            await popup.mouse.move(...(await spot(fromBlock, "outputPorts", output)));
            await popup.mouse.down();
            await popup.mouse.move(...(await spot(toBlock, "inputPorts", input)), { steps: 3 });
            await popup.mouse.up();
        },
        async close() {
            // The editor throws from a timer if its preview is closed while it compiles.
            await until(() => {
                const { _scene: scene, _material: shown } = BABYLON.NodeEditor._CurrentState._previewManager;
                return scene.materials.every((one) => one === shown || !(one._buildWasSuccessful || one.buildIsInProgress));
            });
            await Promise.all([popup.waitForEvent("close"), page.evaluate(() => BABYLON.NodeEditor._PopupWindow.close())]);
            await until(() => BABYLON.NodeEditor._CurrentState._previewManager._engine.isDisposed);
        },
    };
}
