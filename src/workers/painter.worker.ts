// The soil worker at half the size, for the built-in soils alone.
import { expose } from "comlink";
import { paintingApi } from "./paintSoils.js";

expose(paintingApi);
