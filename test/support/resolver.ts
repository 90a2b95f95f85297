/**
 * For the top of a test file: a DNS resolver on the container's loopback, where the test engine points. It lives in
 * Playwright's main process. `resolverIs(mood)` in a test makes it `healthy`, `failing`, `refusing` or `silent`; a healthy one knows
 * `v6.test` by an IPv6 address alone, fails for `lame.test`, and denies every other name. A refusing one fails for `lame.test` too.
 */
export const RESOLVER = `const resolverIs = (mood) => require('node:fs').writeFileSync('/tmp/mood', mood);
if (!process.env.TEST_WORKER_INDEX) {
  resolverIs('healthy');
  const socket = require('node:dgram').createSocket('udp4').bind(53).unref();
  socket.on('message', (query, { port, address }) => {
    const mood = require('node:fs').readFileSync('/tmp/mood', 'utf8');
    const question = query.subarray(0, query.indexOf(0, 12) + 5);
    const [isV6, wantsV6] = [question.includes('v6'), question.at(-3) === 28];
    const code = mood === 'failing' || question.includes('lame') ? 2 : mood === 'refusing' ? 5 : isV6 ? 0 : 3;
    const record = code === 0 && wantsV6 ? 'c00c001c0001000000000010' + '20010db8'.padEnd(31, '0') + '1' : '';
    const reply = Buffer.concat([question, Buffer.from(record, 'hex')]);
    reply.set([0x81, 0x80 | code, 0, 1, 0, record ? 1 : 0, 0, 0, 0, 0], 2);
    if (mood !== 'silent') socket.send(reply, port, address);
  });
}`.replaceAll('\n', ' ');
