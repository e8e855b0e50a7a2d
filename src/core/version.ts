/** The package's, which a test keeps equal to package.json's. */
export const VERSION = "0.2.0";
