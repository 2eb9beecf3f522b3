// Counts down each `[data-seconds-left]`. The judge gives the seconds, so this computer's clock
// may be wrong.

const LAST_MINUTES_SECONDS = 300;
const ends = new WeakMap();

const twoDigits = (number) => String(number).padStart(2, "0");

export function tick() {
  for (const timer of document.querySelectorAll("[data-seconds-left]")) {
    if (!ends.has(timer)) ends.set(timer, performance.now() + 1000 * timer.dataset.secondsLeft);
    const left = Math.max(0, ends.get(timer) - performance.now()) / 1000;
    const whole = Math.floor(left);
    timer.textContent = `${Math.floor(whole / 3600)}:${twoDigits(Math.floor(whole / 60) % 60)}:${twoDigits(whole % 60)}`;
    timer.classList.toggle("ending", left < LAST_MINUTES_SECONDS);
    if (left === 0) {
      delete timer.dataset.secondsLeft;
      timer.dispatchEvent(new Event("timeup", { bubbles: true }));
    }
  }
}

tick();
setInterval(tick, 250);
