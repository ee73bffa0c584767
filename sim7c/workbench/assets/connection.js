// A Vue component that blocks the page while the server is out of reach, and afterwards says if any input was lost.
// A broken connection can go unnoticed for half a minute, so the server is asked for a receipt after each input.
const LOST_INPUT = "sim7c-lost-input"; // This key is in sessionStorage, because reconnecting may reload the page.
const MILLISECONDS_FOR_A_RECEIPT = 8000;
const MILLISECONDS_TO_SEND = 1000;

export default {
  template: `
    <dialog class="connection" data-part="connection" aria-label="Connection" @cancel.prevent>
      <p v-if="waiting"><b>The workbench does not answer.</b> The page goes on as soon as it is connected again.</p>
      <template v-else-if="lost">
        <p><b>The connection was lost for a while.</b> Your last taps or edits may not have arrived, so check them.</p>
        <button type="button" class="chip" @click="dismiss">OK</button>
      </template>
    </dialog>`,
  data: () => ({ waiting: false, lost: LOST_INPUT in sessionStorage, unanswered: 0, timer: undefined }),
  mounted() {
    // Elements also send events of their own accord, and the loss of those is of no concern to the user.
    let lastInput = -Infinity;
    for (const kind of ["click", "keydown", "input"]) addEventListener(kind, () => (lastInput = performance.now()), true);
    window.socket.onAnyOutgoing((name) => {
      if (name === "event" && performance.now() - lastInput < MILLISECONDS_TO_SEND) queueMicrotask(this.askForReceipt);
    });
    window.socket.on("connect", () => (this.waiting = false));
    window.socket.on("disconnect", () => {
      this.blockThePage();
      this.lost ||= this.unanswered > 0;
      this.unanswered = 0;
    });
    // Leaving the page would lose what was entered in a dialog, so make the browser ask first.
    addEventListener("beforeunload", (event) => document.querySelector(".has-input") && event.preventDefault());
    this.showOrHide();
  },
  updated() {
    this.showOrHide();
  },
  methods: {
    askForReceipt() {
      if (this.unanswered++ === 0) this.timer = setTimeout(this.blockThePage, MILLISECONDS_FOR_A_RECEIPT);
      window.socket.emit("receipt", () => {
        if (--this.unanswered > 0) return;
        clearTimeout(this.timer);
        this.waiting = false;
        if (!this.lost) delete sessionStorage[LOST_INPUT];
      });
    },
    blockThePage() {
      clearTimeout(this.timer);
      this.waiting = true;
      if (this.unanswered > 0) sessionStorage[LOST_INPUT] = "true";
    },
    dismiss() {
      this.lost = false;
      delete sessionStorage[LOST_INPUT];
    },
    showOrHide() {
      if (this.waiting || this.lost) this.$el.showModal();
      else this.$el.close();
    },
  },
};
