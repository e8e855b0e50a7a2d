// The code that changes a heightfield, which is downloaded at the first such edit.
export { blendInto, marginOf, sculpt, stamp } from "./brushes.js";
export { checkHeight, HeightEditor } from "./heightEditor.js";
export { PathBrush } from "./pathBrush.js";
export { partsOfRoad } from "./roadParts.js";
export { decodeStampAsync, decodingContextOf } from "./stampImage.js";
