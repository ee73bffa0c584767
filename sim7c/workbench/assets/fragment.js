// A Vue component that shows HTML from the server, and reports clicks on elements that have a data-pick attribute.
// When the HTML is replaced, it preserves the keyboard focus, the scroll positions and which folds are open.
const FOCUSABLE = "summary, input, .scroll";

export default {
  template: `<div class="fragment" @click="pick"></div>`,
  props: { content: String },
  emits: ["pick"],
  mounted() {
    this.$el.innerHTML = this.content;
    this.reveal();
  },
  watch: {
    content(html) {
      const all = (selector) => [...this.$el.querySelectorAll(selector)];
      const title = (fold) => fold.querySelector("summary").textContent;
      const focused = this.$el.contains(document.activeElement) ? document.activeElement.dataset.pick : undefined;
      const focusedPlace = all(FOCUSABLE).indexOf(document.activeElement);
      const scrolled = all(".scroll").map((box) => [box.scrollLeft, box.scrollTop]);
      const open = new Map(all("details").map((fold) => [title(fold), fold.open]));
      const zoomed = this.$el.querySelector(".zoom input")?.checked;
      this.$el.innerHTML = html;
      all("details").forEach((fold) => (fold.open = open.get(title(fold)) ?? fold.open));
      all(".zoom input").forEach((box) => (box.checked = zoomed));
      all(".scroll").forEach((box, index) => box.scrollTo(...(scrolled[index] ?? [0, 0])));
      const again = focused === undefined ? all(FOCUSABLE)[focusedPlace] : all(`[data-pick="${CSS.escape(focused)}"]`)[0];
      again?.focus({ preventScroll: true });
      this.reveal();
    },
  },
  methods: {
    pick(event) {
      const target = event.target.closest("[data-pick]");
      if (target && target.getAttribute("aria-disabled") !== "true") this.$emit("pick", target.dataset.pick);
    },
    // Scrolls a map so that the party is in the middle, if it is out of sight. The page itself does not move.
    reveal() {
      const party = this.$el.querySelector(".scroll .here");
      if (!party) return;
      const box = party.closest(".scroll");
      const [inner, outer] = [party.getBoundingClientRect(), box.getBoundingClientRect()];
      if (inner.left < outer.left || inner.right > outer.right || inner.top < outer.top || inner.bottom > outer.bottom) {
        box.scrollBy(inner.x - outer.x - (outer.width - inner.width) / 2, inner.y - outer.y - (outer.height - inner.height) / 2);
      }
    },
  },
};
