export default {
    testEnvironment: "<rootDir>/__tests__/support/environment.cjs",
    roots: ["<rootDir>/__tests__", "<rootDir>/src"],
    globalSetup: "<rootDir>/__tests__/support/globalSetup.js",
    testMatch: ["**/*.test.ts"],
    testTimeout: 120_000,
    extensionsToTreatAsEsm: [".ts"],
    moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
    transform: { "^.+\\.ts$": ["ts-jest", { useESM: true }] },
};
