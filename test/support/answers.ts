export * from '../../cli/compare/answers.js';
