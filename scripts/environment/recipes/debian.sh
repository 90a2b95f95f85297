#!/bin/sh
# Usage: debian.sh OUT
# Leaves OUT/rootfs.tar, a minimal Debian with Chromium, and OUT/debs, the packages that the full image adds to it.
# They are downloaded here because the private engine has no route out.
set -eu
out=$1

mmdebstrap --quiet --variant=minbase \
  --include=chromium-headless-shell,fonts-liberation,ca-certificates \
  --dpkgopt=force-unsafe-io \
  --dpkgopt='path-exclude=/usr/share/doc/*' \
  --dpkgopt='path-exclude=/usr/share/man/*' \
  --dpkgopt='path-exclude=/usr/share/locale/*' \
  --customize-hook='mkdir -p "$1/debs/partial"' \
  --customize-hook='chroot "$1" apt-get install -qq --download-only --no-install-recommends \
    -o Dir::Cache::archives=/debs ffmpeg libnss3-tools' \
  --customize-hook="copy-out /debs '$out'" \
  --customize-hook='rm -r "$1/debs"' \
  bookworm "$out/rootfs.tar"
