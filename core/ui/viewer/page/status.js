// The strip that keeps freshness and limits in sight, and marks what is on screen as old.

import { call, EVERYTHING } from './api.js';
import { byId, fill, html } from './dom.js';
import { describeLimit, gapSites, sitesLike } from './gaps.js';
import { counted } from './names.js';
import { currentRoute, href } from './route.js';
import { prose } from './text.js';

/** @import { Limit, Response } from './answers.js' */
/** @import { Finding } from './watch.js' */

export class Status {
  /** What the answers on screen say of themselves. */
  #freshness = '';
  #drawn = '';
  #state = html('span', { class: 'state', role: 'status' });
  #limits = html('div', { class: 'limits' });
  #reload;

  /** @param {() => void} reload Asks the current view again. */
  constructor(reload) {
    this.#reload = reload;
    fill(byId('status'), this.#state, this.#limits);
  }

  /** Says nothing of the view before, while the next one is on its way. */
  clear() {
    this.#freshness = 'checking';
    fill(this.#limits);
    this.mark({ state: 'same' });
  }

  /** @param {Response<unknown>[]} responses Those that a newly shown view was made from. */
  show(responses) {
    const all = responses.map(({ basis }) => basis.freshness);
    this.#freshness = all.find((freshness) => freshness !== 'current') ?? all[0] ?? 'unknown';
    const limits = new Map(responses.flatMap((response) => response.limits).map((limit) => [limit.message, limit]));
    fill(this.#limits, responses.length > 0 && drawLimits([...limits.values()]));
    this.mark({ state: 'same' });
  }

  /** @param {Finding} finding */
  mark({ state, reason }) {
    const freshness = state === 'same' ? this.#freshness : state;
    if (this.#drawn === `${freshness} ${reason}`) return;
    this.#drawn = `${freshness} ${reason}`;
    document.body.classList.toggle('old', state === 'old');
    const offer = [
      'The project has changed since this was shown. ',
      html('button', { click: this.#reload }, 'Show the new state'),
    ];
    fill(this.#state,
      html('span', { class: `freshness ${freshness}` }, freshness),
      state !== 'same' && html('span', { class: 'alarm' }, reason ? prose(reason) : offer));
  }
}

/** @param {Limit[]} limits */
function drawLimits(limits) {
  if (!limits.length) {
    const gaps = html('a', { href: href('overview') }, 'The project’s gaps');
    return currentRoute().view !== 'overview' && html('span', { class: 'note' }, 'This answer names no limit. ', gaps);
  }
  const list = html('ul', { class: 'gaps' }, limits.map((limit) => describeLimit(limit)));
  const addSites = async () => {
    const [{ answer }, sites] = await Promise.all([call('overview', EVERYTHING), gapSites()]);
    fill(list, limits.map((limit) => describeLimit(limit, sitesLike(limit, answer.gaps.rows, sites))));
  };
  const details = html('details', {},
    html('summary', {}, html('b', {}, `${counted(limits.length, 'limit')}:`), ' ', prose(limits[0].message)), list);
  // If this fails the examples stay, and the strip is about to say why.
  details.addEventListener('toggle', () => void addSites().catch(() => {}), { once: true });
  return details;
}
