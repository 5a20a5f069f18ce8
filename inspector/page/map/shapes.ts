import type { ObjectKind } from '../../../protocol/world.ts';

type Context = CanvasRenderingContext2D;

export function traceCircle(ctx: Context, x: number, y: number, radius: number): void {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, 2 * Math.PI);
}

/** A polygon whose first corner points up, with one distance from the centre for each corner. */
export function tracePolygon(ctx: Context, x: number, y: number, radii: number[]): void {
  ctx.beginPath();
  for (const [corner, radius] of radii.entries()) {
    const angle = (corner / radii.length) * 2 * Math.PI;
    ctx.lineTo(x + Math.sin(angle) * radius, y - Math.cos(angle) * radius);
  }
  ctx.closePath();
}

/** Each kind has a shape as well as a colour. */
export function drawGlyph(
  ctx: Context,
  kind: ObjectKind,
  x: number,
  y: number,
  size: number,
  fill: string,
): void {
  if (kind === 'station') {
    ctx.beginPath();
    ctx.roundRect(x - size, y - size, 2 * size, 2 * size, 1.5);
  } else if (kind === 'hazard' || kind === 'other') {
    tracePolygon(
      ctx,
      x,
      y,
      Array.from({ length: kind === 'hazard' ? 3 : 4 }, () => size * 1.25),
    );
  } else traceCircle(ctx, x, y, size);
  ctx.fillStyle = fill;
  ctx.fill();
}

export function drawCross(ctx: Context, x: number, y: number, armLength: number, colour: string): void {
  ctx.beginPath();
  for (const side of [-armLength, armLength]) {
    ctx.moveTo(x - side, y - armLength);
    ctx.lineTo(x + side, y + armLength);
  }
  ctx.strokeStyle = colour;
  ctx.lineWidth = Math.max(armLength / 2, 2);
  ctx.stroke();
}
