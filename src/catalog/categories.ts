import type { Range } from './catalog.ts';

function segmentsOf(path: string): string[] {
  return path.split('>').map((segment) => segment.trim());
}

function comparable(path: string): string {
  return `>${segmentsOf(path).join('>').toLowerCase()}>`;
}

const comparablePaths = new WeakMap<Range, [path: string, comparable: string][]>();

/** The catalog's paths that are, or lie below, one of `wanted`. A name alone finds it at any depth. */
export function categoriesWithin(range: Range, wanted: string[]): Set<string> {
  let paths = comparablePaths.get(range);
  if (!paths) {
    paths = Array.from(range.byCategory.keys(), (path) => [path, comparable(path)]);
    comparablePaths.set(range, paths);
  }
  const within = new Set<string>();
  for (const part of wanted.map(comparable)) {
    // "Fruit" as a department does not also mean "Frozen > Fruit".
    const fromRoot = paths.filter(([, path]) => path.startsWith(part));
    for (const [path] of fromRoot.length > 0 ? fromRoot : paths.filter(([, path]) => path.includes(part))) {
      within.add(path);
    }
  }
  return within;
}

export interface CategoryNode {
  name: string;
  /** What `filters.categories` takes. */
  value: string;
  products: number;
  children: CategoryNode[];
}

/** The grocer's own categories; Google's where the grocer has none. */
export function categoryTree(range: Range): CategoryNode[] {
  const all = [...range.byCategory].sort(([a], [b]) => a.localeCompare(b));
  const own = all.filter(([path, [product]]) => product?.items.some((item) => item.category === path));
  const roots: CategoryNode[] = [];
  for (const [path, products] of own.length > 0 ? own : all) {
    const segments = segmentsOf(path);
    let siblings = roots;
    segments.forEach((name, depth) => {
      let node = siblings.findLast((sibling) => sibling.name === name);
      if (!node) {
        node = { name, value: segments.slice(0, depth + 1).join(' > '), products: 0, children: [] };
        siblings.push(node);
      }
      node.products += products.length;
      siblings = node.children;
    });
  }
  return roots;
}
