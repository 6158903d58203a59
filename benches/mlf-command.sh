#!/usr/bin/env bash
# Times each subcommand of `mlf` on a generated file, and prints a Markdown table.
# Usage: benches/mlf-command.sh [MEGABYTES [FILTER]]. It needs GNU time.
set -euo pipefail
cd "$(dirname "$0")/.."

megabytes=${1:-200}
filter=${2:-}
cargo build --quiet --release -p logitkit-cli
cargo build --quiet --release -p logitkit-benches --example corpus
bin=$(realpath "${CARGO_TARGET_DIR:-target}/release")

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
"$bin/examples/corpus" states "$megabytes" a.mlf states.list
"$bin/mlf" convert a.mlf --states states.list --to cntk-binary -o a.bin
sync a.mlf

echo "| command | seconds, best of 3 | peak MiB |"
echo "| --- | --- | --- |"
grep -E -e "$filter" <<'COMMANDS' | while read -r -a words; do
check a.mlf
check a.mlf --states states.list
stats a.mlf
states a.mlf
frames a.mlf --states states.list
frames a.bin
convert a.mlf --to cntk-binary --states states.list
convert a.mlf --to mlf
convert a.mlf --to jsonl
convert a.mlf --to ctm
convert a.mlf --to lab -o files
convert a.mlf --to textgrid -o files
COMMANDS
  for _ in 1 2 3; do
    rm -rf files
    command time -f '%e %M' -a -o timings "$bin/mlf" "${words[@]}" >/dev/null 2>&1 </dev/null
  done
  read -r seconds kibibytes < <(sort -n timings)
  rm timings
  echo "| \`mlf ${words[*]}\` | $seconds | $((kibibytes / 1024)) |"
done
