#!/usr/bin/env bash
# Builds dist/, which is what the package ships. `npm run build` and `npm pack` run it.
set -euo pipefail
# shellcheck source=.ci/toolchain.sh
source ../../.ci/toolchain.sh

# These flags get a folder of their own, so that other builds for the target are not redone.
target=${CARGO_TARGET_DIR:-../../target}/npm
RUSTFLAGS="-Ctarget-feature=+simd128 -Cstrip=symbols" \
  cargo_for wasm32-unknown-unknown build --locked --profile bare --target-dir "$target"

rm -rf dist
tsc -p tsconfig.build.json
cp "$target/wasm32-unknown-unknown/bare/logitkit_wasm.wasm" dist/logitkit.wasm
cp ../../LICENSE-{APACHE,MIT} dist/
