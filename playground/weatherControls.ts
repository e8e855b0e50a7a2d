import { checkNumber } from "../src/core/settings.js";
import type { Weather } from "../src/index.js";
import type { Tweak } from "./link.js";
import { addSlider } from "./panel.js";

interface Control {
    label: string;
    /** The least value, the greatest, and the slider's step. */
    range: number[];
    read(weather: Weather): number;
    write(weather: Weather, value: number): void;
}

function amount(label: string, name: "clouds" | "wetness" | "snow"): Control {
    return {
        label,
        range: [0, 1, 0.01],
        read: (weather) => weather[name],
        write: (weather, value) => Object.assign(weather, { [name]: value }),
    };
}

const CONTROLS: Record<string, Control> = {
    clouds: amount("Clouds", "clouds"),
    wind: {
        label: "Wind",
        range: [0, 25, 0.1],
        read: ({ wind }) => Number(wind.length().toFixed(1)),
        write({ wind }, speed) {
            // A calm has no direction to keep.
            if (wind.length() === 0) wind.set(2, 0, 1);
            wind.normalize().scaleInPlace(speed);
        },
    },
    wetness: amount("Wet ground", "wetness"),
    snow: amount("Snow", "snow"),
};

/** The panel's sliders for the weather of whichever terrain is shown. */
export class WeatherControls {
    /** For the page's address. */
    public readonly tweaks: Record<string, Tweak> = {};
    private readonly _sliders = new Map<HTMLInputElement, Control>();

    public constructor(private readonly _weatherOf: () => Weather | undefined) {
        for (const [name, control] of Object.entries(CONTROLS)) {
            const set = (value: number): void => {
                checkNumber(name, value, control.range[0], control.range[1]);
                const weather = _weatherOf();
                if (weather) control.write(weather, value);
            };
            this.tweaks[`weather.${name}`] = { get: () => control.read(_weatherOf()!), set };
            this._sliders.set(addSlider(control.label, control.range, 0, set), control);
        }
    }

    /** Moves the sliders to the present weather, which the Inspector can change too. */
    public show(): void {
        const weather = this._weatherOf();
        for (const [slider, control] of this._sliders) if (weather) slider.valueAsNumber = control.read(weather);
    }
}
