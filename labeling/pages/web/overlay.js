// A mask as colours over the photo, worked out for each pixel of the screen.

// For each screen pixel along one axis, the first mask pixel under it and the one after the last.
function spansUnder(length, offset, scale, maskLength) {
  const [firsts, ends] = [new Int32Array(length), new Int32Array(length)];
  const at = (pixel) => Math.floor((pixel + offset) / scale);
  for (let pixel = 0; pixel < length; pixel++) {
    firsts[pixel] = clamp(at(pixel), 0, maskLength - 1);
    ends[pixel] = clamp(at(pixel + 1), firsts[pixel] + 1, maskLength);
  }
  return [firsts, ends];
}

// Where a screen pixel covers several of the mask's, the lowest value wins. That is an obstacle's,
// so a mast that is one pixel wide is there at every zoom.
function valuesOnScreen({ width, height, pixels }, part, scale) {
  const [lefts, rights] = spansUnder(part.width, part.x, scale, width);
  const [tops, bottoms] = spansUnder(part.height, part.y, scale, height);
  const values = new Uint8Array(part.width * part.height).fill(UNKNOWN);
  for (let y = 0; y < part.height; y++) {
    const line = y * part.width;
    for (let row = tops[y] * width; row < bottoms[y] * width; row += width) {
      for (let x = 0; x < part.width; x++) {
        let lowest = values[line + x];
        for (let place = row + lefts[x], end = row + rights[x]; place < end; place++) {
          if (pixels[place] < lowest) lowest = pixels[place];
        }
        values[line + x] = lowest;
      }
    }
  }
  return values;
}

const packed = (rgb, alpha) => new Uint32Array(Uint8Array.of(...rgb, alpha * 255).buffer)[0];

// `part` is the part of the photo that is in view, in screen pixels from the photo's corner.
// Obstacles get a solid outline, since a thin thing that is only tinted cannot be seen.
function overlayImage(mask, part, scale, { colours, is_partial: isPartial }, opacity) {
  const values = valuesOnScreen(mask, part, scale);
  const tints = new Uint32Array(UNKNOWN + 1);
  for (const [value, rgb] of Object.entries(colours)) tints[value] = packed(rgb, opacity);
  if (isPartial) tints[UNKNOWN] = 0;
  const outline = packed(colours[OBSTACLE], Math.min(1, opacity * 5));
  const image = new ImageData(part.width, part.height);
  const shown = new Uint32Array(image.data.buffer);
  for (let y = 0, place = 0; y < part.height; y++) {
    for (let x = 0; x < part.width; x++, place++) {
      const isObstacle = values[place] === OBSTACLE;
      shown[place] = tints[values[place]];
      if (x && isObstacle !== (values[place - 1] === OBSTACLE)) {
        shown[place] = shown[place - 1] = outline;
      }
      if (y && isObstacle !== (values[place - part.width] === OBSTACLE)) {
        shown[place] = shown[place - part.width] = outline;
      }
    }
  }
  return image;
}
