import { decodeText } from '../../runner/decode-text.ts';
import { EXIT, type ExitCode, UsageError } from '../exit-code.ts';
import { print, printError } from '../print.ts';
import { openPassword, sealPassword } from '../task/password.ts';
import { decodeConsoleText, standInFor, valueToStore } from '../wizard/password-field.ts';
import { commandLine, parse } from './command-line.ts';

const MAX_INPUT_BYTES = 64 * 1024;

/** `password_encrypter`. Its output ends in no newline, because the console stores it untrimmed. */
export async function run(argv: readonly string[]): Promise<ExitCode> {
  const { password, others } = takePassword(argv[0] === '--' ? argv.slice(1) : argv);
  const args = parse(
    commandLine('password_encrypter -e|-d [-p TEXT]\n\nSeals a password for a task, or opens a sealed one.').options({
      encrypt: { alias: 'e', type: 'boolean', describe: 'Seal the text' },
      decrypt: { alias: 'd', type: 'boolean', describe: 'Open the text' },
      password: { alias: 'p', type: 'string', describe: 'The text; without it, the first line of stdin' },
      'from-console': { type: 'boolean', describe: "With -e: the text is the wizard's field, entity-encoded" },
      'for-console': { type: 'boolean', describe: "With -d: print a stand-in for the wizard's field" },
    }),
    others,
  );
  if (Boolean(args.encrypt) === Boolean(args.decrypt)) throw new UsageError('Give either -e or -d.');
  if (args.password !== undefined) throw new UsageError('Give -p once, as an argument of its own, then the text.');

  const text = password ?? (await readLine());
  if (args.decrypt) print(args.forConsole ? standInFor(text) : openPassword(text));
  else print(args.fromConsole ? valueToStore(decodeConsoleText(text)) : sealPassword(text));
  return EXIT.ok;
}

/** Keeps the text from yargs, which would read `-x` as a flag and strip quotes. */
function takePassword(argv: readonly string[]): { password: string | undefined; others: readonly string[] } {
  const words = argv.flatMap((word, at) =>
    word.startsWith('--password=') && !isPasswordFlag(argv[at - 1]) ? ['-p', word.slice('--password='.length)] : [word],
  );
  const at = words.findIndex(isPasswordFlag);
  if (at === -1) return { password: undefined, others: words };
  if (at === words.length - 1) throw new UsageError("-p needs a text. For an empty one, give -p ''.");
  return { password: words[at + 1], others: words.toSpliced(at, 2) };
}

function isPasswordFlag(word: string | undefined): boolean {
  return word === '-p' || word === '--password';
}

async function readLine(): Promise<string> {
  if (process.stdin.isTTY) printError('Text (shown as you type): ');
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.includes('\n')) break;
    if (bytes.length > MAX_INPUT_BYTES) throw new UsageError(`The text is longer than ${MAX_INPUT_BYTES} bytes.`);
  }
  return decodeText(bytes).split('\n')[0] ?? '';
}
