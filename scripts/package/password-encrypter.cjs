#!/usr/bin/env node
// password_encrypter for the npm package, which has the bundle and no binary.
process.argv.splice(2, 0, 'password');
require('../../dist/pandora_playwright.cjs');
