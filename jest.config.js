import { availableParallelism } from "node:os";

export default {
    testEnvironment: "<rootDir>/__tests__/support/environment.cjs",
    roots: ["<rootDir>/__tests__", "<rootDir>/src"],
    globalSetup: "<rootDir>/__tests__/support/globalSetup.js",
    testSequencer: "<rootDir>/__tests__/support/sequencer.cjs",
    testMatch: ["**/*.test.ts"],
    testTimeout: 240_000,
    // A browser test keeps little more than one core busy, so even two cores do better with two at a time.
    maxWorkers: Math.max(2, availableParallelism() >> 1),
    extensionsToTreatAsEsm: [".ts"],
    moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
    transform: { "^.+\\.ts$": ["ts-jest", { useESM: true }] },
};
