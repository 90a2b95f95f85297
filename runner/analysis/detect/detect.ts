import { dependenciesOf, manifestIn } from '../source/manifest.ts';
import { asObject, SourceTree } from '../source/source-tree.ts';
import { type Detection, type Framework, PLAIN } from './detection.ts';
import { consultFrontendAgent } from './frontend-agent.ts';
import { findSignals } from './signals.ts';
import { inferWebServer } from './web-server.ts';

const STRATEGIES: Record<Framework, Detection['selectorStrategy']> = {
  React: 'user-facing',
  Angular: 'hybrid',
  Vue: 'hybrid',
  Plain: 'semantic',
};

/** Frameworks that we know of and have no advice for, by their package. */
const OTHER_FRAMEWORKS = Object.entries({
  '@sveltejs/kit': 'SvelteKit',
  svelte: 'Svelte',
  astro: 'Astro',
  'solid-js': 'Solid',
  preact: 'Preact',
  lit: 'Lit',
  '@builder.io/qwik': 'Qwik',
  'ember-source': 'Ember',
  angular: 'AngularJS',
});

/** The framework of the application in `dir`, and how to test it. Nothing above `dir` is read, and nothing is run. */
export function detect(dir: string): Detection {
  const tree = new SourceTree(dir);
  const settings = tree.json('.playwright-agent.json');
  const found = findSignals(tree);
  const stack = found[0]?.stack ?? PLAIN;
  const server = inferWebServer(tree, stack, asObject(settings?.webServer));
  const agent = consultFrontendAgent(tree, settings?.integrationWithFrontendAgent === true, stack);
  const otherNotes = stack === PLAIN ? otherFrameworkNotes(tree) : [];
  return {
    ...stack,
    selectorStrategy: STRATEGIES[stack.framework],
    webServer: server.webServer,
    detectedBy: found[0]?.signal.precedence ?? 'default',
    signals: [...found.map(({ signal }) => signal), ...agent.signals],
    frontendAgentIntegration: agent.integration,
    notes: [...tree.notes, ...otherNotes, ...server.notes, ...agent.notes],
  };
}

function otherFrameworkNotes(tree: SourceTree): string[] {
  const packages = dependenciesOf(manifestIn(tree, '.'));
  const [, name] = OTHER_FRAMEWORKS.find(([marker]) => packages.has(marker)) ?? [];
  return name ? [`The project uses ${name}, which is treated as plain HTML.`] : [];
}
