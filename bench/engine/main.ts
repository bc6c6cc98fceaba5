/** What the engine does besides running one query fast: choosing strategies, sharing work and sharing the node. */
import { Options } from '../../cli/options.js';
import { startLoadedMyriad } from '../engines/myriad.js';
import { STAR } from '../workloads/star.js';
import { Workspace } from '../workspace.js';
import { measureClients, measureExtremes } from './clients.js';
import { measureSkew } from './skew.js';
import { measureStopping } from './stopping.js';
import { measureStrategies } from './strategies.js';

const FLAGS = {
  threads: { value: 'N', help: "Myriad's workers", default: '2' },
  runs: { value: 'N', help: 'Timed runs of each query', default: '9' },
};

const flags = new Options(FLAGS, process.argv.slice(2));
if (flags.wantsHelp) console.log(`Usage: npm run bench:engine -- [flags]\n\n${flags.help()}`);
else {
  const runs = flags.integer('runs', 1, 1000);
  const myriad = await startLoadedMyriad(
    new Workspace(1, STAR),
    { threads: flags.integer('threads', 1, 1024) },
    undefined,
  );
  try {
    const connection = await myriad.connect();
    console.log(`${await measureStrategies(connection, runs)}\n`);
    console.log(`${await measureSkew(connection, runs)}\n`);
    console.log(`${await measureClients(() => myriad.connect())}\n`);
    console.log(`${await measureExtremes(connection, runs)}\n`);
    console.log(`${await measureStopping(() => myriad.connect(), myriad.httpPort)}\n`);
    console.log(`Peak resident memory: ${Math.round((myriad.peakMemoryBytes() ?? NaN) / 2 ** 20)} MiB.`);
  } finally {
    await myriad.stop();
  }
}
