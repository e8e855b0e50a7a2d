const vm = require("node:vm");
const { TestEnvironment } = require("jest-environment-node");

const HOT_GLOBALS = ["Math", "Number", "Float32Array", "Float64Array", "Int32Array", "Uint32Array", "Uint16Array", "Uint8Array"];

/** Every read of a global crosses Jest's sandbox, which makes numeric loops about 100 times slower. Lexical bindings do not. */
module.exports = class FastGlobalsEnvironment extends TestEnvironment {
    async setup() {
        await super.setup();
        vm.runInContext(`const { ${HOT_GLOBALS.join(", ")} } = globalThis;`, this.getVmContext());
    }
};
