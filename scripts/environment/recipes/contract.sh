#!/bin/sh
# Runs in the Debian image, once Node and the Playwright packages are copied in, and makes it keep the image contract.
set -eu

ln -s /opt/node/bin/node /opt/node/bin/npm /opt/node/bin/npx /usr/local/bin
mkdir -p /pandora/node_modules/@playwright /pandora/node_modules/.bin
cd /pandora
mv /tmp/test node_modules/@playwright
mv /tmp/playwright /tmp/playwright-core node_modules
ln -s ../@playwright/test/cli.js node_modules/.bin/playwright

# Debian's programs stand where Playwright looks for its own. ffmpeg's link dangles until the full image.
link() {
  path=$(node -p "require('playwright-core/lib/coreBundle').registry.registry.findExecutable('$1').executablePath()")
  mkdir -p "$(dirname "$path")"
  ln -s "$2" "$path"
}
link chromium-headless-shell /usr/lib/chromium/chromium-headless-shell
link ffmpeg /usr/bin/ffmpeg
