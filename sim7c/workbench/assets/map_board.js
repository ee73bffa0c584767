// A Vue component that wraps the editor's map. The arrow keys move the focus between its squares and gaps, so that the
// whole map is one stop for the Tab key. When the chosen square changes, it is scrolled into view.
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// A button that lies off to one side counts as this many times further away than one that lies straight ahead.
const SIDEWAYS_PENALTY = 3;

export default {
  template: `<div @keydown="moveFocus"><slot></slot></div>`,
  mounted() {
    this.observer = new MutationObserver(this.reveal);
    this.observer.observe(this.$el, { childList: true, subtree: true });
    this.reveal();
  },
  unmounted() {
    this.observer.disconnect();
  },
  methods: {
    moveFocus(event) {
      const [east, south] = DIRECTIONS[event.key] ?? [];
      const from = event.target.dataset;
      if (east === undefined || from.x === undefined) return;
      event.preventDefault();
      const ahead = [...this.$el.querySelectorAll("button[data-x]")].flatMap((button) => {
        const [x, y] = [button.dataset.x - from.x, button.dataset.y - from.y];
        const forward = x * east + y * south;
        return forward > 0 ? [{ button, distance: forward + SIDEWAYS_PENALTY * Math.abs(x * south + y * east) }] : [];
      });
      ahead.sort((first, second) => first.distance - second.distance)[0]?.button.focus();
    },
    reveal() {
      const [frame, chosen] = [".board-frame", ".square.chosen"].map((selector) => this.$el.querySelector(selector));
      if (!chosen || this.revealed === chosen.dataset.pick + chosen.offsetWidth) return;
      this.revealed = chosen.dataset.pick + chosen.offsetWidth;
      const [outer, inner] = [frame, chosen].map((element) => element.getBoundingClientRect());
      const room = 1.2 * inner.width; // The squares around it should be in view too.
      const offset = (start, end) =>
        inner[start] - room < outer[start] || inner[end] + room > outer[end]
          ? (inner[start] + inner[end] - outer[start] - outer[end]) / 2
          : 0;
      frame.scrollBy(offset("left", "right"), offset("top", "bottom"));
    },
  },
};
