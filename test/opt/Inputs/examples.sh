#!/usr/bin/env bash
# Usage: examples.sh FILE FOLDER OPTION...
# Splits FILE into FOLDER at each ";--- NAME", gives each example to yk-trace with the options, and
# matches the result against that example's CHECK lines. Values are numbered afresh from %0, so that
# where the constants lie does not show.
set -euo pipefail
file=$1 folder=$2
shift 2

renumber() {
  awk '{
    for (line = ""; match($0, /%[0-9]+/); $0 = substr($0, RSTART + RLENGTH)) {
      name = substr($0, RSTART, RLENGTH)
      if (!(name in number)) number[name] = count++
      line = line substr($0, 1, RSTART - 1) "%" number[name]
    }
    print line $0
  }'
}

rm -rf "$folder"
split-file --leading-lines "$file" "$folder"
for example in "$folder"/*; do
  yk-trace "$@" "$example" | renumber | FileCheck --match-full-lines "$example"
done
