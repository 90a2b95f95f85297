import { codeOf, codeOrMessage, Fault } from '../../../runner/fault.ts';
import { serverName, type TentacleOptions } from './tentacle-options.ts';

/** How far a connection got: `greeting` lasts until the server's first reply. */
export type Stage = 'connecting' | 'greeting' | 'talking';

const HUNG_UP = /^(ECONNRESET|EPIPE|ERR_STREAM_PREMATURE_CLOSE)$/;

export function tentacleFault(cause: unknown, stage: Stage, options: TentacleOptions): Fault {
  const [problem, remedy] = diagnose(codeOrMessage(cause), stage, options);
  return new Fault('delivery', `The Tentacle server ${serverName(options)} ${problem}.`, { remedy, cause });
}

/** Whether the server ended the connection, as opposed to being out of reach or silent. */
export function hungUp(fault: Fault): boolean {
  return HUNG_UP.test(codeOf(fault.cause) ?? '');
}

function diagnose(code: string, stage: Stage, options: TentacleOptions): [problem: string, remedy: string] {
  if (code === 'ABORT_ERR') return ['had not finished when time ran out', 'Check the network and its load.'];
  if (code === 'ETIMEDOUT') return ['did not answer in time', 'Check -S, the firewall and the load of the server.'];
  if (code === 'EPROTO') return ['does not speak Tentacle', 'Check the port in -S, and whether it needs TLS.'];
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return ['has a certificate for another name', 'Give -S the name that its certificate carries.'];
  }
  if (/^ERR_SSL_.*ALERT_.*(CERTIFICATE|UNKNOWN_CA)/.test(code)) {
    return ['wants a client certificate that it trusts', 'Give it with --tentacle-cert and --tentacle-key.'];
  }
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    return [`has a certificate that is not trusted (${code})`, 'Give its authority with --tentacle-ca, or renew it.'];
  }
  if (stage === 'talking') return [`dropped the connection (${code})`, 'Check its log and its free disk space.'];
  if (stage === 'greeting') return ['hung up without a reply', whyUnwelcome(options)];
  if (options.tls && (HUNG_UP.test(code) || code.startsWith('ERR_SSL_'))) {
    return [`did not complete the TLS handshake (${code})`, 'Check that it uses TLS, and which certificates it wants.'];
  }
  return [`cannot be reached (${code})`, 'Check -S, and that tentacle_serverd is running.'];
}

/** The protocol has no error for a client that is not let in, so every likely cause is named. */
function whyUnwelcome({ password, tls }: TentacleOptions): string {
  const first = password
    ? 'The password in --tentacle-password-file may be wrong, or the server may have none'
    : 'It may want a password (--tentacle-password-file)';
  return `${first}, or it may want ${tls ? 'a client certificate (--tentacle-cert)' : 'TLS (--tentacle-tls)'}.`;
}
