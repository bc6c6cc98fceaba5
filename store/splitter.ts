/**
 * Cuts a tree into parts for `workers` that take them in turn, keeping the tree's order. A leaf has no branches.
 *
 * The first pass descends until there are more parts than workers. With 4 parts and 3 workers, though, two workers
 * would idle during the last part, so the second pass splits whatever is left over after the full rounds,
 * finely enough that its own last round is short.
 */
export function split<T>(root: T, workers: number, branchesOf: (node: T) => readonly T[]): T[] {
  const descend = (nodes: T[], moreThan: number): T[] => {
    let layer = nodes;
    let hasBranches = true;
    while (hasBranches && layer.length <= moreThan) {
      const branches = layer.map((node) => branchesOf(node));
      hasBranches = branches.some(({ length }) => length > 0);
      layer = layer.flatMap((node, i) => (branches[i]!.length > 0 ? branches[i]! : [node]));
    }
    return layer;
  };
  const parts = descend([root], workers);
  const inFullRounds = parts.length - (parts.length % workers);
  return [...parts.slice(0, inFullRounds), ...descend(parts.slice(inFullRounds), 2 * workers)];
}
