#!/bin/sh
# Runs in the contract image and adds the programs that docker/Dockerfile's image has: ffmpeg, certutil and corepack.
set -eu

DEBIAN_FRONTEND=noninteractive dpkg --install /tmp/debs/*.deb >/dev/null
rm -r /tmp/debs
ln -s /opt/node/bin/corepack /usr/local/bin
corepack enable
