#!/usr/bin/env bash
# Fetches the .vue files of the corpus packages into corpus/, which git ignores.
# Other npm packages can be named instead: fetch-corpus.sh DIR name@version...
set -euo pipefail

into=${1:-"$(dirname "$0")/../corpus"}
packages=("${@:2}")
if [ ${#packages[@]} -eq 0 ]; then
  packages=(primevue@4.3.9 reka-ui@2.11.0 @nuxt/ui@4.12.2 vitepress@1.6.4 buefy@3.1.0 @slidev/client@53.0.0 frappe-ui@0.1.278)
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$into"
for package in "${packages[@]}"; do
  name=${package#@}
  name=${name//[\/@]/-}
  [ -d "$into/$name" ] && continue
  tarball=$(npm pack "$package" --silent --pack-destination "$scratch")
  mkdir "$scratch/$name"
  tar -xzf "$scratch/$tarball" -C "$scratch/$name" --strip-components=1 --wildcards '*.vue'
  mv "$scratch/$name" "$into/$name"
done
