// Arranges equal tiles in a box, as large as they can be.

export class Grid {
  /**
   * @param {number} count
   * @param {number} width @param {number} height The box.
   * @param {number} aspect A tile's width over its height.
   * @param {number} ragged Tiles may shrink to this share to fill the last row, which looks calmer.
   */
  constructor(count, width, height, aspect = 1, ragged = 0.85) {
    this.count = count;
    this.columns = 1;
    this.pitch = 0; // from the top of one row to the top of the next
    let best = 0;
    for (let columns = 1; columns <= count; columns++) {
      const pitch = Math.min(width / columns / aspect, height / Math.ceil(count / columns));
      const merit = pitch * (count % columns ? ragged : 1);
      if (merit >= best) [best, this.columns, this.pitch] = [merit, columns, pitch];
    }
    this.rows = Math.ceil(count / this.columns);
    this.across = this.pitch * aspect;
    this.left = (width - this.columns * this.across) / 2;
    this.top = (height - this.rows * this.pitch) / 2;
  }

  /** The top left corner of a tile's place. @param {number} tile */
  corner(tile) {
    const [row, column] = [Math.floor(tile / this.columns), tile % this.columns];
    return [this.left + column * this.across, this.top + row * this.pitch];
  }

  /** @param {number} x @param {number} y */
  nearest(x, y) {
    const column = within(Math.floor((x - this.left) / this.across), this.columns);
    const row = within(Math.floor((y - this.top) / this.pitch), this.rows);
    return within(row * this.columns + column, this.count);
  }
}

/** The nearest of 0 to length − 1. @param {number} position @param {number} length */
export function within(position, length) {
  return Math.min(length - 1, Math.max(0, position));
}

/** Where each value of a vector or a stack of maps lies, when it is painted at a pixel each. */
export class Tiling {
  /** @param {number[]} shape @param {number} across How many maps go in a row. */
  constructor(shape, across = new Grid(shape[0], 1, 1.01, 1, 0.7).columns) {
    this.tiles = shape[0];
    this.rows = shape[1] ?? 1;
    this.columns = shape[2] ?? 1;
    this.across = across;
    this.gap = this.rows > 1 ? 1 : 0;
    this.width = across * (this.columns + this.gap) - this.gap;
    this.height = Math.ceil(this.tiles / across) * (this.rows + this.gap) - this.gap;
  }

  /** @param {number} index @returns {[x: number, y: number]} */
  place(index) {
    const { rows, columns, gap, across } = this;
    const tile = Math.floor(index / (rows * columns));
    return [
      (tile % across) * (columns + gap) + (index % columns),
      Math.floor(tile / across) * (rows + gap) + (Math.floor(index / columns) % rows),
    ];
  }

  /** @param {number} x @param {number} y */
  nearest(x, y) {
    const { rows, columns, gap, across } = this;
    const [column, row] = [within(Math.floor(x), this.width), within(Math.floor(y), this.height)];
    const tile = Math.floor(row / (rows + gap)) * across + Math.floor(column / (columns + gap));
    const cell =
      within(row % (rows + gap), rows) * columns + within(column % (columns + gap), columns);
    return within(tile, this.tiles) * rows * columns + cell;
  }
}
