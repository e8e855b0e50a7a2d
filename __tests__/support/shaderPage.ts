// Page globals for the tests that read, or change, the text of the shaders that reach the browser.
import { addInput, addOutput, PortType, valueOf } from "../../src/material/blocks/ports.js";
import { ShaderBlock } from "../../src/babylon/shaderBlock.js";
import { buildAsync, wire } from "../../src/material/wiring.js";

/** From now on, each shader's text passes through `change` on its way to the browser's compiler. */
export function interceptShaders(change) {
    const { shaderSource } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.shaderSource = function (shader, source) {
        shaderSource.call(this, shader, change(source));
    };
    const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function (descriptor) {
        return createShaderModule.call(this, { ...descriptor, code: change(descriptor.code) });
    };
}

/** Makes the terrain show what `choose` wires up, which gets each block of the graph by its name. */
export async function showPort(terrain, choose) {
    const graph = terrain.material;
    const output = graph.getBlockByName("Fragment output");
    output.rgb.connectedPoint.disconnectFrom(output.rgb);
    wire(output, { rgb: choose((name) => graph.getBlockByName(name)) });
    await buildAsync(graph);
}

/** Passes a vector through one expression in `value`, which gives a vec3. */
class ExpressionBlock extends ShaderBlock {
    value = addInput(this, "value", PortType.Vector3);
    result = addOutput(this, "result", PortType.Vector3);

    constructor(public expression) {
        super("Expression");
    }

    _write(shader) {
        shader.output(this.result, this.expression.replaceAll("value", valueOf(this.value)));
    }

    _bindDraw() {}
}

export const expressionOf = (value, expression) => wire(new ExpressionBlock(expression), { value }).result;
