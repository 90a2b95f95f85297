/** A line of an indented file, as `key: value` or `key value`, and the lines below it. */
export interface IndentedNode {
  value: string;
  children: Map<string, IndentedNode>;
}

/**
 * Reads the lockfiles of pnpm and of both Yarns, which are all written one key to a line. A YAML parser takes seconds
 * over a large one, and Yarn 1's is not YAML. Keys lose their quotes; a key that comes twice gathers both its blocks.
 */
export function readOutline(text: string): IndentedNode {
  const root: IndentedNode = { value: '', children: new Map() };
  const open = [{ indent: -1, node: root }];
  for (const line of text.split('\n')) {
    const content = line.trim();
    if (content === '' || content.startsWith('#')) continue;
    const indent = line.length - line.trimStart().length;
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const siblings = (open.at(-1)?.node ?? root).children;
    const space = content.endsWith(':') ? -1 : content.indexOf(' ');
    const label = space < 0 ? content : content.slice(0, space);
    const key = unquoted(label.endsWith(':') ? label.slice(0, -1) : label);
    const node = siblings.get(key) ?? { value: '', children: new Map() };
    node.value = space < 0 ? '' : unquoted(content.slice(space + 1));
    siblings.set(key, node);
    open.push({ indent, node });
  }
  return root;
}

export function at(outline: IndentedNode | undefined, ...keys: string[]): IndentedNode | undefined {
  return keys.reduce((node, key) => node?.children.get(key), outline);
}

function unquoted(text: string): string {
  return text.replaceAll('"', '').replaceAll("'", '');
}
