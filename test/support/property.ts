import fc from 'fast-check';

/** Checks a property from a fixed seed, so that a failure repeats. Set PROPERTY_SEED to explore other cases. */
export function holds<T>(property: fc.IRawProperty<T>, numRuns = 200) {
  return fc.assert(property, { seed: Number(process.env.PROPERTY_SEED ?? 20_260_802), numRuns });
}

/** Text of any code units, lone surrogates included, salted with what tends to break JSON, XML and HTML. */
export const anyText = fc
  .array(
    fc.oneof(
      fc.string({ unit: 'binary', maxLength: 8 }),
      fc.string({ maxLength: 8 }),
      fc.constantFrom(
        '\ud83d',
        '\ude00',
        '\0',
        '\x1b[31m',
        '\r\n',
        '\uffff',
        ']]>',
        '&nbsp;',
        '&#27;',
        '&a;',
        '<b>',
        '"',
        '\\',
      ),
    ),
    { maxLength: 8 },
  )
  .map((parts) => parts.join(''));
