import type { JSX } from 'preact';
import type { Activity, Period } from '../../activity/reports.ts';
import { sumOf } from '../../money.ts';
import { useDesk } from '../desk.ts';
import { localTime } from './words.ts';

const SERIES = { searches: 'Searches', carts: 'Carts', orders: 'Orders' };

/** A chart for each series, since there are far more searches than orders. */
export function ActivityCharts({ activity: { unit, periods } }: { activity: Activity }): JSX.Element {
  const { time_zone } = useDesk().shop.settings;
  const nameOf = ({ start }: Period): string =>
    localTime(start, time_zone).toFormat(unit === 'day' ? 'd LLL' : 'HH:mm');
  const share = (part: number): string => `${((part * 100) / periods.length).toFixed(2)}%`;
  return (
    <div class="charts">
      {(Object.entries(SERIES) as [keyof typeof SERIES, string][]).map(([series, title]) => {
        const most = Math.max(...periods.map((period) => period[series]));
        return (
          <div class={`card stat chart ${series}`}>
            <span class="muted">{title}</span>
            <strong>{sumOf(periods, (period) => period[series]).toLocaleString('en')}</strong>
            <svg role="img" aria-label={`${title} by ${unit}, ${most} at most`}>
              {periods.map((period, index) => {
                const count = period[series];
                const height = count === 0 ? 3 : Math.max(6, Math.round((count / most) * 100));
                const box = { x: share(index + 0.12), width: share(0.76), y: `${100 - height}%`, height: `${height}%` };
                return (
                  <rect {...box} rx="2" class={count === 0 ? 'none' : undefined}>
                    <title>{`${nameOf(period)}: ${count.toLocaleString('en')}`}</title>
                  </rect>
                );
              })}
            </svg>
            <div class="axis muted">
              <span>{nameOf(periods[0] as Period)}</span>
              <span>{unit === 'day' ? 'Today' : 'Now'}</span>
            </div>
          </div>
        );
      })}
    </div>
  );
}
