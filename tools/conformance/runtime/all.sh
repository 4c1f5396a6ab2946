#!/usr/bin/env bash
# A short, seeded share of each comparison of the runtime with real Vue.
set -euo pipefail
cd "$(dirname "$0")"

node probe-dom.js | diff - ../../../runtime/src/dom/properties.tsv
node css.js
node record.js --check
node replay.js "$PWD"/../../../harness/tests/faults/*.json | tail -n 1
node rewrites.js
node expressions.js --count 20000
node regexps.js
node scenarios.js --count 5000
node scenarios.js --count 2000 --scripts
node scenarios.js --count 1500 --verdicts
node counts.js
node apps.js
node corpus.js
