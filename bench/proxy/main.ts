/** The proxy beside HAProxy, which parses nothing. It needs Linux, two cores, `sysbench` and `haproxy`. */
import { type Flag, Options, UsageError } from '../../cli/options.js';
import { idleMemory, isolation, latency, smallOffload, throughput } from './measures.js';
import { type Rig, withRig } from './rig.js';

const FLAGS = {
  parts: { value: 'A,B', help: 'What to measure', default: 'memory,latency,offload,point-select,read-write,isolation' },
  rows: { value: 'N', help: "Of sysbench's table", default: '1000000' },
  seconds: { value: 'N', help: 'Of each run of sysbench', default: '5' },
  threads: { value: 'N', help: "sysbench's clients", default: '8' },
  connections: { value: 'N', help: 'Idle connections', default: '5000' },
  runs: { value: 'N', help: 'Of each query whose latency is measured', default: '500' },
} satisfies Record<string, Flag>;

const flags = new Options(FLAGS, process.argv.slice(2));
const count = (name: keyof typeof FLAGS): number => flags.integer(name, 1, 10 ** 9);

/** In the order that they must run in: memory needs a fresh proxy. */
const PARTS = {
  memory: (rig: Rig) => idleMemory(rig, count('connections')),
  latency: (rig: Rig) => latency(rig, count('rows'), count('runs')),
  offload: (rig: Rig) => smallOffload(rig, count('runs')),
  'point-select': (rig: Rig) => throughput(rig, 'oltp_point_select', count('seconds'), count('threads')),
  'read-write': (rig: Rig) => throughput(rig, 'oltp_read_write', count('seconds'), count('threads')),
  isolation: (rig: Rig) => isolation(rig, count('seconds')),
};

const wanted = flags.text('parts').split(',');
if (!wanted.every((part) => part in PARTS)) throw new UsageError(`--parts must be some of ${FLAGS.parts.default}`);
if (flags.wantsHelp) console.log(`Usage: node dist/bench/proxy/main.js [flags]\n\n${flags.help()}`);
else {
  await withRig(count('rows'), count('connections'), async (rig) => {
    for (const [name, measure] of Object.entries(PARTS)) if (wanted.includes(name)) console.table(await measure(rig));
  });
}
