import { SaxesParser } from 'saxes';

export interface XmlAgent {
  attributes: Record<string, string>;
  modules: Record<string, string>[];
}

/** Reads agent XML with a parser that shares nothing with the writer. Throws unless it is well-formed. */
export function readAgentXml(xml: string): XmlAgent {
  const agent: XmlAgent = { attributes: {}, modules: [] };
  let text = '';
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    if (name === 'agent_data') agent.attributes = { ...attributes };
    if (name === 'module') agent.modules.push({});
    text = '';
  });
  parser.on('text', (more) => {
    text += more;
  });
  parser.on('closetag', ({ name }) => {
    if (name !== 'agent_data' && name !== 'module') Object.assign(agent.modules.at(-1) ?? {}, { [name]: text });
  });
  parser.write(xml).close();
  return agent;
}
