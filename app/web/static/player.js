// Plays the route of a `ui.drawing` step by step, also in drawings that are added to the page later.

const STEP_MILLISECONDS = 600;
const LONGEST_PLAY_MILLISECONDS = 20000;
const DEGREES = { R: 0, D: 90, L: 180, U: 270 };
const players = new WeakMap();

function shape(parent, name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return parent.appendChild(element);
}

// A layer over one panel of the picture, measured in cells.
function addLayer(panel) {
  const board = panel.querySelector("[clip-path] > [transform]");
  const frame = shape(panel, "g", { "clip-path": board.parentNode.getAttribute("clip-path") });
  const layer = shape(frame, "g", { transform: board.getAttribute("transform") });
  const [struck, walked, beam] = ["struck", "walked", "beam"].map((name) =>
    shape(layer, "path", { class: name }),
  );
  const place = shape(layer, "g", { class: "walker-place" });
  const walker = shape(place, "path", { class: "walker", d: "M.34 0L-.26 .28-.12 0-.26-.28z" });
  return { struck, walked, beam, place, walker };
}

class Player {
  constructor(figure) {
    this.figure = figure;
    this.legs = JSON.parse(figure.dataset.legs).map(([step, origin, end]) => ({
      step,
      origin,
      end,
      isShot: step.length > 1,
    }));
    this.words = figure.querySelector(".player").dataset;
    this.slider = figure.querySelector("input");
    this.button = figure.querySelector("[data-act=play]");
    this.layers = [...figure.querySelectorAll(".panel")].map(addLayer);
    this.done = 0;
  }

  show(count) {
    this.done = Math.max(0, Math.min(count, this.legs.length));
    const legs = this.legs.slice(0, this.done);
    const last = legs.at(-1);
    const point = ([row, column]) => `${column} ${row}`;
    const line = (leg) => `M${point(leg.origin)}L${point(leg.end)}`;
    const square = (leg) => `M${point(leg.end)}m-.42-.42h.84v.84h-.84z`;
    const [row, column] = last ? (last.isShot ? last.origin : last.end) : this.legs[0].origin;
    const facing = DEGREES[(last ?? this.legs[0]).step.at(-1)];
    for (const { struck, walked, beam, place, walker } of this.layers) {
      walked.setAttribute("d", legs.filter((leg) => !leg.isShot).map(line).join(""));
      struck.setAttribute("d", legs.filter((leg) => leg.isShot).map(square).join(""));
      beam.setAttribute("d", last?.isShot ? line(last) : "");
      place.style.transform = `translate(${column}px, ${row}px)`;
      walker.setAttribute("transform", `rotate(${facing})`);
    }
    const action = last && JSON.parse(this.words.actions)[last.step];
    const text = last ? this.words.step.replace("%1", this.done).replace("%2", action) : this.words.start;
    this.figure.classList.add("stepping");
    this.figure.querySelector("output").value = this.slider.ariaValueText = text;
    this.slider.value = this.done;
  }

  goTo(count) {
    this.pause();
    this.show(count);
  }

  play() {
    this.show(this.done < this.legs.length ? this.done : 0);
    this.button.textContent = this.words.pause;
    const pace = Math.min(STEP_MILLISECONDS, LONGEST_PLAY_MILLISECONDS / this.legs.length);
    this.timer = setInterval(() => {
      this.show(this.done + 1);
      if (this.done === this.legs.length) this.pause();
    }, pace);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.button.textContent = this.words.play;
  }
}

function playerOf(control) {
  const figure = control.closest(".drawing");
  if (!players.has(figure)) players.set(figure, new Player(figure));
  return players.get(figure);
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches(".player [data-act]")) return;
  const player = playerOf(target);
  if (target.dataset.act !== "play") player.goTo(player.done + (target.dataset.act === "back" ? -1 : 1));
  else if (player.timer) player.pause();
  else player.play();
});

document.addEventListener("input", ({ target }) => {
  if (target.matches(".player input")) playerOf(target).goTo(target.valueAsNumber);
});

// The slider has these keys of itself.
document.addEventListener("keydown", (event) => {
  if (!event.target.matches?.(".player button") || event.altKey || event.ctrlKey || event.metaKey) return;
  const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (!by) return;
  event.preventDefault();
  const player = playerOf(event.target);
  player.goTo(player.done + by);
});
