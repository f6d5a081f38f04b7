#!/usr/bin/env bash
# Plays each level against the one below, and prints the results behind the ladder in docs/levels.md.
#
# Usage: scripts/ladder.sh SANQI GAME FOLDER [GAMES] [FIRST] [LAST]
#
# FIRST and LAST are the upper levels of the first and the last step (default: 2 and 10). The same
# command continues a run that was interrupted.
set -euo pipefail

[[ $# -ge 3 ]] || { sed -n 's/^# Usage/usage/p' "$0" >&2; exit 2; }
sanqi=$1 game=$2 folder=$3 games=${4:-100}

# Only level 10 has no limit of its own. Nodes keep the speed of the machine out of it.
readonly nodes=250000

for level in $(seq "${5:-2}" "${6:-10}"); do
    engines=()
    for player in "$level" "$((level - 1))"; do
        engines+=(--engine "cmd=$sanqi,name=level-$player,option.level=$player")
    done
    "$sanqi" match --game "$game" "${engines[@]}" --games "$games" --nodes "$nodes" \
        --jobs "$(getconf _NPROCESSORS_ONLN)" --draw-after 200 --out "$folder/$game-$level"
done
