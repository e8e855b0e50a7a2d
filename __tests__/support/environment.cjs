const vm = require("node:vm");
const { TestEnvironment } = require("jest-environment-node");

/**
 * In the context that Jest makes, every read of a global, even of `Infinity`, calls out of JavaScript. That makes numeric loops
 * up to 100 times slower. This gives Jest a context with an ordinary global object, which needs Node 20.18.
 */
module.exports = class FastGlobalsEnvironment extends TestEnvironment {
    constructor(...parameters) {
        const { createContext } = vm;
        vm.createContext = () => createContext(vm.constants.DONT_CONTEXTIFY);
        try {
            super(...parameters);
        } finally {
            vm.createContext = createContext;
        }
    }
};
