// A Vue component that shows HTML from the server, and reports clicks on elements that have a data-pick attribute.
// When the HTML is replaced, it preserves the keyboard focus and the scroll positions.
export default {
  template: `<div class="fragment" @click="pick"></div>`,
  props: { content: String },
  emits: ["pick"],
  mounted() {
    this.$el.innerHTML = this.content;
  },
  watch: {
    content(html) {
      const focused = this.$el.contains(document.activeElement) ? document.activeElement.dataset.pick : undefined;
      const scrolled = [...this.$el.querySelectorAll(".scroll")].map((box) => [box.scrollLeft, box.scrollTop]);
      this.$el.innerHTML = html;
      this.$el.querySelectorAll(".scroll").forEach((box, index) => box.scrollTo(...(scrolled[index] ?? [0, 0])));
      if (focused !== undefined) {
        this.$el.querySelector(`[data-pick="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
      }
    },
  },
  methods: {
    pick(event) {
      const target = event.target.closest("[data-pick]");
      if (target && target.getAttribute("aria-disabled") !== "true") this.$emit("pick", target.dataset.pick);
    },
  },
};
