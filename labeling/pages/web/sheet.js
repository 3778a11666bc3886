// The contact sheet: many submitted labels at a glance, to be approved together.

const SHEET_SIZE = 60;
const LOADING_AT_ONCE = 3; // Each picture costs the console some work, beside the live check.

class Sheet {
  cards = [];

  constructor(review) {
    this.review = review;
    this.element = review.find(".sheet");
  }

  // Only a label whose picture is on the sheet can be ticked.
  get ticked() {
    return this.cards.filter((card) => card.shown && card.isTicked);
  }

  async fill(photos) {
    const cards = (this.cards = photos.slice(0, SHEET_SIZE).map((photo) => this.makeCard(photo)));
    this.element.replaceChildren(...cards.map((card) => card.element));
    this.element.scrollTop = 0;
    const unloaded = [...cards];
    const loadInTurn = async () => {
      while (unloaded.length && cards === this.cards && !this.review.isClosed) {
        await this.load(unloaded.shift());
      }
    };
    await Promise.all(Array.from({ length: LOADING_AT_ONCE }, loadInTurn));
  }

  makeCard(photo) {
    const element = this.review.find("template").content.firstElementChild.cloneNode(true);
    const card = { photo, element, isTicked: !this.review.leftOut.has(photo.id), shown: null };
    const [tick, open] = element.querySelectorAll("button");
    element.querySelector("span").textContent = photo.name;
    tick.setAttribute("aria-label", photo.name);
    open.setAttribute("aria-label", `Look closely at ${photo.name}`);
    tick.onclick = () => this.tick([card], !card.isTicked);
    open.onclick = () => this.review.open("one", photo.id);
    return card;
  }

  async load(card) {
    const notes = card.element.querySelector("small");
    try {
      const shown = await this.review.ask(`card/${card.photo.sha256}`);
      card.element.querySelector("img").src = shown.picture;
      notes.textContent = shown.notes.join(" ");
      if (shown.status === "submitted") card.shown = shown;
      else notes.textContent = `No longer waiting: it is now ${shown.status}.`;
    } catch (error) {
      notes.textContent = error.message;
    }
    this.tick([card], card.isTicked);
  }

  tick(cards, isTicked) {
    for (const card of cards) {
      card.isTicked = isTicked;
      // Remembered, so that what was left out is not ticked again on the next sheet.
      if (isTicked) this.review.leftOut.delete(card.photo.id);
      else this.review.leftOut.add(card.photo.id);
      card.element.querySelector(".tick").setAttribute("aria-checked", isTicked && !!card.shown);
    }
    this.review.show();
  }
}
