// Sizes that the tree on the main thread and the builders in the workers agree on.

/** A node of this many cells or fewer is the exact surface. */
export const EXACT_CELLS = 32;
/** Texels along the side of a node's surface page. */
export const PAGE_TEXELS = 256;
/** Wide enough that the first four mips of neighbouring pages agree along their seam. */
export const PAGE_GUTTER = 8;
/** A soil page has the finest surface page's texels, over a node of half the side. */
export const SOIL_TEXELS = PAGE_TEXELS / 2;
export const SOIL_GUTTER = 1;
