// Map: what each layer makes of a thousand test pictures, and of the learner's own.

/** @import { LayerMaps } from "../../lib/wire.js" */
/** @import { Exhibit, Panel } from "./exhibit.js" */
import { maps } from "../../api.js";
import { count, share } from "../../lib/format.js";
import { find, setLines, setText } from "../../views/dom.js";
import { MapView } from "../../views/map.js";
import { follow, PENDING } from "../follow.js";
import { modelOf } from "./state.js";

/** @param {Exhibit} exhibit @returns {Panel} */
export default function mapPanel(exhibit) {
  const { state } = exhibit;
  const view = new MapView(find("#map", HTMLCanvasElement), exhibit.openSample);
  const slider = find("#depth", HTMLInputElement);
  slider.addEventListener("input", () => state.set({ depth: slider.valueAsNumber }));
  /** @type {{ maps: LayerMaps, of: string } | null} */
  let known = null;
  const variant = () => ({ model: state.value.model, changes: state.value.changes });

  function showLayer() {
    const { depth, about } = state.value;
    const last = about?.layers.length ?? 0;
    const name = (/** @type {number} */ layer) =>
      layer === 0 ? "Pixels" : layer === last ? "Output" : `Layer ${layer}`;
    Object.assign(slider, { max: last, value: depth });
    slider.setAttribute("aria-valuetext", name(depth));
    setText("#depth-name", name(depth));
    setLines(
      "#neighbours",
      known?.maps.layers.map(({ neighbours }, layer) => [name(layer), share(neighbours)]) ?? [],
    );
    for (const [layer, line] of [...find("#neighbours").children].entries())
      line.classList.toggle("chosen", layer === depth);
  }

  const refresh = follow({
    question: () =>
      state.value.show !== "map" ? null : modelOf(state.value) ? variant() : PENDING,
    ask: maps,
    show(reply, question) {
      known = { maps: reply, of: JSON.stringify(question) };
      view.setMaps(reply, state.value.about?.labels ?? []);
      setText(
        "#map-count",
        `Each dot is one of ${count(reply.labels.length)} test pictures, and the ringed one is yours. Tap a dot to open it.`,
      );
      showLayer();
      exhibit.refresh();
    },
    refused(error) {
      view.setMaps({ labels: [], homes: [], layers: [] }, []);
      known = null;
      setText("#map-count", error.message);
      showLayer();
    },
    dims: "#map, #neighbours",
  });
  state.watch(["show", "about", "model", "changes"], refresh);
  state.watch(["depth", "about"], () => {
    view.glideTo(state.value.depth);
    showLayer();
  });

  return {
    // The map is of the whole network, so with neurons off the learner's picture has no place on it.
    ask: () => ({ place: known?.of === JSON.stringify(variant()) && !state.value.off.length }),
    show: ({ reading }) => view.setOwn(reading?.label == null ? undefined : reading.place),
  };
}
