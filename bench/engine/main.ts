/** What the engine does besides running one query fast: choosing strategies, sharing work and sharing the node. */
import { Options } from '../../cli/options.js';
import { startLoadedMyriad } from '../engines/myriad.js';
import { STAR } from '../workloads/star.js';
import { Workspace } from '../workspace.js';
import { measureClients, measureExtremes } from './clients.js';
import { measureResidentMemory } from './resident.js';
import { measureSkew } from './skew.js';
import { measureStopping } from './stopping.js';
import { measureStrategies } from './strategies.js';

const MEASURES = ['strategies', 'skew', 'clients', 'extremes', 'stopping', 'resident'] as const;

const FLAGS = {
  threads: { value: 'N', help: "Myriad's workers", default: '2' },
  runs: { value: 'N', help: 'Timed runs of each query', default: '9' },
  only: { value: 'NAME', help: `One of ${MEASURES.join(', ')}` },
};

const flags = new Options(FLAGS, process.argv.slice(2));
if (flags.wantsHelp) console.log(`Usage: npm run bench:engine -- [flags]\n\n${flags.help()}`);
else {
  const [runs, threads] = [flags.integer('runs', 1, 1000), flags.integer('threads', 1, 1024)];
  const only = flags.choice('only', MEASURES);
  const print = async (name: (typeof MEASURES)[number], measure: () => Promise<string>): Promise<void> => {
    if (!only || only === name) console.log(`${await measure()}\n`);
  };
  const myriad = await startLoadedMyriad(new Workspace(1, STAR), { threads }, undefined);
  try {
    const connection = await myriad.connect();
    await print('strategies', () => measureStrategies(connection, runs));
    await print('skew', () => measureSkew(connection, runs));
    await print('clients', () => measureClients(() => myriad.connect()));
    await print('extremes', () => measureExtremes(connection, runs));
    await print('stopping', () => measureStopping(() => myriad.connect(), myriad.httpPort));
    if (only !== 'resident')
      console.log(`Peak resident memory: ${Math.round((myriad.peakMemoryBytes() ?? NaN) / 2 ** 20)} MiB.\n`);
  } finally {
    await myriad.stop();
  }
  await print('resident', () => measureResidentMemory(threads));
}
