// Runs in a page before its own scripts, and notes when things are drawn.
(() => {
  const waiting = new Map();
  const drawn = {};
  let pressed = 0;

  const shows = ({ selector, text, count }) =>
    [...document.querySelectorAll(selector)].filter((element) => element.textContent.includes(text)).length >=
    count;

  // Looks just before a frame is painted, and reads the clock just after.
  let asked = false;
  const look = () => {
    if (asked || !waiting.size) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      for (const [name, wanted] of waiting) {
        if (!shows(wanted)) continue;
        waiting.delete(name);
        const channel = new MessageChannel();
        channel.port1.onmessage = () => {
          drawn[name].settle(Date.now());
        };
        channel.port2.postMessage(null);
      }
    });
  };

  new MutationObserver(look).observe(document, { subtree: true, childList: true, characterData: true });
  addEventListener("pointerdown", () => (pressed = Date.now()), true);

  window.stopwatch = {
    watch(name, wanted) {
      const { promise, resolve } = Promise.withResolvers();
      drawn[name] = { promise, settle: resolve };
      waiting.set(name, wanted);
      look();
    },
    drawn: (name, timeout) =>
      Promise.race([drawn[name].promise, new Promise((resolve) => setTimeout(resolve, timeout, null))]),
    pressed: () => pressed,
  };
})();
