// The matrix after a step: options are rows, and items are columns.

import { useMemo } from "preact/hooks";

import type { Frame, Scene } from "../../generated/core";

/** Past these there is no room for names, and the matrix is squeezed into a picture. */
const MOST_NAMED = { items: 32, options: 48 };
const [CELL, LETTER, LONGEST_NAME] = [14, 6.1, 20];
const PICTURE = { width: 440, height: 330 };

/** In the order of drawing, so that a thin row that matters is not lost under others. */
export const STATES = {
  gone: "gone",
  live: "live",
  vanishing: "just vanished",
  offered: "of the chosen item",
  taken: "taken",
};
type State = keyof typeof STATES;

function statesOf({ event, gone, taken }: Frame, count: number): State[] {
  const states = new Array<State>(count).fill("live");
  const mark = (options: number[], state: State): void =>
    options.forEach((option) => (states[option] = state));
  mark(gone, "gone");
  if ("removed" in event) mark(event.removed, "vanishing");
  if (event.kind === "choose") mark(event.options, "offered");
  mark(taken, "taken");
  return states;
}

function cut(name: string): string {
  return name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
}

function layOut({ items, options }: Scene) {
  const isNamed = items.length <= MOST_NAMED.items && options.length <= MOST_NAMED.options;
  const longest = (all: { name: string }[]): number =>
    Math.max(0, ...all.map(({ name }) => cut(name).length));
  const [left, top] = isNamed ? [LETTER * (longest(options) + 4), LETTER * longest(items) + 6] : [0, 0];
  const across = isNamed ? CELL : Math.min(CELL, PICTURE.width / items.length);
  const down = isNamed ? CELL : Math.min(CELL, PICTURE.height / options.length);
  const inset = isNamed ? 2 : 0;
  const ones = (row: number, least: number): string => {
    const [y, height] = [top + row * down + inset, Math.max(down - 2 * inset, least)];
    const one = (item: number): string =>
      `M${(left + item * across + inset).toFixed(1)} ${y.toFixed(2)}h${(across - 2 * inset).toFixed(1)}v${height.toFixed(2)}h-${(across - 2 * inset).toFixed(1)}z`;
    return options[row]?.items.map(one).join("") ?? "";
  };
  const [thin, bold] = [0, 2].map((least) => options.map((_, row) => ones(row, least)));
  const [width, height] = [left + items.length * across, top + options.length * down + 2];
  return { isNamed, left, top, across, down, width, height, thin, bold };
}

export function Matrix({ scene, frame, label }: { scene: Scene; frame: Frame; label: string }) {
  const { isNamed, left, top, across, down, width, height, thin, bold } = useMemo(
    () => layOut(scene),
    [scene],
  );
  const states = statesOf(frame, scene.options.length);
  const chosen = frame.event.kind === "choose" ? frame.event.item : undefined;
  const covers = scene.items.map(() => 0);
  for (const item of frame.taken.flatMap((option) => scene.options[option]?.items ?? [])) {
    covers[item] = (covers[item] ?? 0) + 1;
  }
  const isCovered = (item: number): boolean =>
    (covers[item] ?? 0) >= Math.max(scene.items[item]?.most ?? 1, 1);
  const path = (state: State): string => {
    const rows = state === "offered" || state === "taken" ? bold : thin;
    return states.map((own, row) => (own === state ? rows?.[row] : "")).join("");
  };
  return (
    <svg
      class="matrix"
      role="img"
      aria-label={label}
      viewBox={`0 0 ${width} ${height}`}
      style={{ maxWidth: `${1.4 * width}px` }}
    >
      {scene.items.map(
        (_, item) =>
          (item === chosen || isCovered(item)) && (
            <rect
              key={item}
              class={item === chosen ? "chosen" : "covered"}
              x={left + item * across}
              width={across}
              height={height}
            />
          ),
      )}
      {isNamed &&
        scene.items.map(({ name, isPrimary }, item) => (
          <text
            key={item}
            class={item === chosen ? "offered" : isCovered(item) ? "gone" : ""}
            font-style={isPrimary ? undefined : "italic"}
            transform={`translate(${left + item * CELL + 10.5} ${top - 4}) rotate(-90)`}
          >
            {cut(name)}
          </text>
        ))}
      {isNamed &&
        scene.options.map(({ name }, row) => (
          <g key={row} class={states[row]} transform={`translate(0 ${top + row * down})`}>
            <rect class="band" width={width} height={CELL - 1} y={0.5} />
            <text x={2.2 * LETTER} y={10.5} text-anchor="end">
              {row + 1}
            </text>
            <text x={3.2 * LETTER} y={10.5}>
              {cut(name)}
            </text>
          </g>
        ))}
      {(Object.keys(STATES) as State[]).map((state) => (
        <path key={state} class={state} d={path(state)} />
      ))}
    </svg>
  );
}
