import { useEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import type { Sample } from '../api.js';
import { clock, number } from './format.js';

const HEIGHT = 170;
/** They read well on the light page and on the dark. */
const COLORS = ['#6d6af0', '#e08a1e'];
const AXIS = { stroke: '#858b9b', grid: { stroke: '#858b9b22', width: 1 }, ticks: { show: false } };

/** Labels, by the field that each draws. */
type Series = Readonly<Partial<Record<keyof Sample, string>>>;

function optionsFor(series: Series): uPlot.Options {
  const lines = Object.values(series).map((label, i) => ({
    label,
    stroke: COLORS[i]!,
    fill: `${COLORS[i]!}22`,
    width: 1.5,
    paths: uPlot.paths.stepped!({ align: 1 }),
    points: { show: false },
    value: (_: uPlot, value: number | null) => (value === null ? '' : number(value)),
  }));
  const times = (_: uPlot, ticks: number[], _axis: number, _space: number, stepSeconds: number): string[] =>
    ticks.map((time) => clock(1000 * time).slice(0, stepSeconds < 60 ? undefined : 5));
  return {
    width: 0,
    height: HEIGHT,
    cursor: { y: false, drag: { x: false }, sync: { key: 'history' } },
    scales: { y: { range: (_, _least, most) => [0, 1.1 * Math.max(1, most ?? 0)] } },
    axes: [
      { ...AXIS, size: 28, space: 80, values: times },
      { ...AXIS, size: 44 },
    ],
    series: [{ label: 'Time', value: (_, time: number | null) => (time === null ? '' : clock(1000 * time)) }, ...lines],
  };
}

export function Chart({ history, series }: { history: readonly Sample[]; series: Series }) {
  const element = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  useEffect(() => {
    const drawn = (plot.current = new uPlot(optionsFor(series), undefined, element.current!));
    const resizing = new ResizeObserver(([box]) => drawn.setSize({ width: box!.contentRect.width, height: HEIGHT }));
    resizing.observe(element.current!);
    return () => {
      resizing.disconnect();
      drawn.destroy();
    };
  }, []);
  useEffect(() => {
    const valuesOf = (name: string): number[] => history.map((sample) => sample[name as keyof Sample]);
    plot.current!.setData([valuesOf('time'), ...Object.keys(series).map(valuesOf)]);
  }, [history]);
  return <div class="chart" ref={element} />;
}
