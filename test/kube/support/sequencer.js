import { basename } from 'node:path';

/** These disturb what the others share: the first reinstalls the operator, and the second swamps the API server. */
const LAST = ['operator.kube.ts', 'fleet.kube.ts'];
const turnOf = ({ path }) => LAST.indexOf(basename(path));

export default class Sequencer {
  sort(files) {
    return files.toSorted((a, b) => turnOf(a) - turnOf(b) || a.path.localeCompare(b.path));
  }

  cacheResults() {}
}
