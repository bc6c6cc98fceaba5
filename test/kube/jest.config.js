import base from '../../jest.config.js';

export default {
  ...base,
  rootDir: '../..',
  testMatch: ['<rootDir>/test/kube/*.kube.ts'],
  globalSetup: '<rootDir>/dist/test/kube/support/setup.js',
  globalTeardown: '<rootDir>/dist/test/kube/support/teardown.js',
  // The files share one operator.
  maxWorkers: 1,
  testSequencer: '<rootDir>/test/kube/support/sequencer.js',
  testTimeout: 900_000,
  verbose: true,
};
