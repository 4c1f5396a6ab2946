#!/usr/bin/env bash
# Fetches the corpus packages into corpus/, which git ignores. They are whole, so that their imports resolve.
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
  [ -f "$into/$name/package.json" ] && continue
  tarball=$(npm pack "$package" --silent --pack-destination "$scratch")
  mkdir "$scratch/$name"
  tar -xzf "$scratch/$tarball" -C "$scratch/$name" --strip-components=1
  rm -rf "${into:?}/$name"
  mv "$scratch/$name" "$into/$name"
done

# Scripts import types from Vue and from other packages of the corpus, and through an alias that reka-ui does not ship.
mkdir -p "$into/node_modules"
for package in "$into"/reka-ui-*/; do
  [ -d "$package" ] || continue
  echo '{ "compilerOptions": { "moduleResolution": "bundler", "paths": { "@/*": ["./src/*"] } } }' >"$package/tsconfig.json"
  ln -sfn "../$(basename "$package")" "$into/node_modules/reka-ui"
done
ln -sfn "$(cd "$(dirname "$0")" && pwd)/node_modules/vue" "$into/node_modules/vue"
