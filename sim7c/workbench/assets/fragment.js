// Shows HTML that the server made, and reports clicks on its [data-pick] elements.
// The keyboard's focus stays on the same element when the HTML is replaced.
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
      const scrolled = [...this.$el.querySelectorAll(".scroll")].map((one) => [one.scrollLeft, one.scrollTop]);
      this.$el.innerHTML = html;
      this.$el.querySelectorAll(".scroll").forEach((one, index) => one.scrollTo(...(scrolled[index] ?? [0, 0])));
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
