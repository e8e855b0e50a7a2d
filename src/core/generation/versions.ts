// Each is raised whenever a seed's world changes. A save names the one that it was made with, since its edits lie over that world.

export const LANDSCAPE_VERSION = 2;
export const BLOCK_WORLD_VERSION = 1;
