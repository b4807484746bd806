import { html } from 'hono/html';
import { t } from '../../core/messages.js';
import type { Html } from './elements.js';

export interface Series {
  name: string;
  /** `main` and `other` are lines; `lost` is hollow dots. */
  style: 'main' | 'other' | 'lost';
  /** A value that holds until the next point, as a best score does. */
  stepped?: boolean;
  points: { x: number; y: number; label: string }[];
}

interface ChartOptions {
  /** The label of the horizontal axis, whose values are integers. */
  xLabel: string;
  series: Series[];
  /** Values that the vertical axis must include. */
  includedValues?: number[];
  bar?: number;
}

const FRAME = { width: 720, height: 230, left: 56, right: 16, top: 12, bottom: 40 };
const MAX_TICKS = 12;

/** Renders inline SVG, so that the page needs no script. Returns an empty string if there are no points. */
export function renderLineChart({ xLabel, series, includedValues = [], bar }: ChartOptions): Html | '' {
  const nonEmptySeries = series.filter(({ points }) => points.length > 0);
  const points = nonEmptySeries.flatMap((entry) => entry.points);
  if (points.length === 0) return '';
  const [first, last] = computeExtent(points.map(({ x }) => x));
  const [low, high] = computeExtent([
    ...points.map(({ y }) => y),
    ...includedValues,
    ...(bar === undefined ? [] : [bar]),
  ]);
  const x = createLinearScale(first, last, FRAME.left + 12, FRAME.width - FRAME.right);
  const y = createLinearScale(low, high, FRAME.height - FRAME.bottom, FRAME.top);

  const renderHorizontalLine = (value: number, style: string): Html =>
    html`<line
      class="${style}"
      x1="${FRAME.left}"
      x2="${FRAME.width - FRAME.right}"
      y1="${y(value)}"
      y2="${y(value)}"
    />`;
  const levels = [...new Set([low, (low + high) / 2, high])].map(
    (value) =>
      html`${renderHorizontalLine(value, 'grid')}<text x="${FRAME.left - 6}" y="${y(value) + 4}" text-anchor="end"
          >${Number(value.toPrecision(4))}</text
        >`,
  );
  const stride = Math.ceil((last - first + 1) / MAX_TICKS);
  const ticks = Array.from(
    { length: Math.floor((last - first) / stride) + 1 },
    (_, index) => first + index * stride,
  ).map(
    (value) => html`<text x="${x(value)}" y="${FRAME.height - FRAME.bottom + 18}" text-anchor="middle">${value}</text>`,
  );
  const marks = nonEmptySeries.map(({ style, stepped, points: seriesPoints }) => {
    const line = seriesPoints.map((point, index) =>
      index === 0
        ? `M${x(point.x)} ${y(point.y)}`
        : stepped
          ? `H${x(point.x)}V${y(point.y)}`
          : `L${x(point.x)} ${y(point.y)}`,
    );
    const dots = seriesPoints.map(
      (point) => html`<circle cx="${x(point.x)}" cy="${y(point.y)}" r="4"><title>${point.label}</title></circle>`,
    );
    const tail = stepped ? `H${x(last)}` : '';
    return html`<g class="${style}">${style === 'lost' ? '' : html`<path d="${line.join('') + tail}" />`}${dots}</g>`;
  });
  const legend = [...nonEmptySeries, ...(bar === undefined ? [] : [{ style: 'bar', name: t('bar, {bar}', { bar }) }])];

  return html`<figure>
    <svg viewBox="0 0 ${FRAME.width} ${FRAME.height}" role="img" aria-label="${t('Score by {xLabel}', { xLabel })}">
      ${levels}${ticks}${bar === undefined ? '' : renderHorizontalLine(bar, 'bar')}${marks}
      <text x="${(FRAME.left + FRAME.width) / 2}" y="${FRAME.height - 4}" text-anchor="middle">${xLabel}</text>
    </svg>
    <figcaption>${legend.map(({ style, name }) => html`<span class="key ${style}">${name}</span>`)}</figcaption>
  </figure>`;
}

function computeExtent(values: number[]): [number, number] {
  return [Math.min(...values), Math.max(...values)];
}

/** Returns a function that maps the range `from`..`to` onto the pixels `start`..`end`. */
function createLinearScale(from: number, to: number, start: number, end: number): (value: number) => number {
  return (value) => Math.round(start + (end - start) * (from === to ? 0.5 : (value - from) / (to - from)));
}
