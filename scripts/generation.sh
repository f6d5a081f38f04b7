#!/usr/bin/env bash
# Runs one generation of learning: play, train, match, promote. See docs/training.md.
set -euo pipefail

usage() {
    cat >&2 <<'END'
usage: generation.sh GAME DIR

Adds the next generation to DIR, or finishes an interrupted one. The best net is DIR/best.net.

  SANQI     the program [sanqi]
  NET       the net to beat until one is promoted [the built-in evaluation]
  SELFPLAY  arguments for selfplay [--games 20000]
  TRAIN     arguments for train
  MATCH     arguments for match [--games 2000 --movetime 20 --sprt 0,20]
END
    exit 2
}

[[ $# -eq 2 ]] || usage
game=$1
dir=$2
sanqi=${SANQI:-sanqi}
best=${NET:-}
read -ra selfplay <<<"${SELFPLAY:---games 20000}"
read -ra train <<<"${TRAIN:-}"
read -ra match <<<"${MATCH:---games 2000 --movetime 20 --sprt 0,20}"

if [[ " ${match[*]}" != *" --sprt"[\ =]* ]]; then
    echo "error: MATCH needs --sprt, whose verdict decides the promotion" >&2
    exit 2
fi

# The verdicts are the only state, so an interruption at any point leaves nothing half decided.
number=1
while [[ -s $dir/$number/verdict ]]; do
    if [[ $(<"$dir/$number/verdict") == promoted ]]; then
        best=$dir/$number/candidate.net
    fi
    number=$((number + 1))
done
here=$dir/$number
candidate=$here/candidate.net
mkdir -p "$here"

if [[ ! -e $here/played ]]; then
    echo "generation $number: playing" >&2
    "$sanqi" selfplay --game "$game" --out "$here/selfplay.games" ${best:+--net "$best"} \
        "${selfplay[@]}"
    touch "$here/played"
fi

if [[ ! -e $candidate ]]; then
    echo "generation $number: training" >&2
    # A net of another width cannot continue from the best one.
    init=$best
    [[ ${TRAIN:-} != *--width* ]] || init=
    "$sanqi" train --game "$game" --out "$candidate" --resume ${init:+--init "$init"} \
        ${train[@]+"${train[@]}"} "$dir"/*/*.games
fi

echo "generation $number: matching" >&2
"$sanqi" match --game "$game" --out "$here/match" \
    --engine "cmd=$sanqi,name=candidate,option.EvalFile=$candidate" \
    --engine "cmd=$sanqi,name=best${best:+,option.EvalFile=$best}" \
    "${match[@]}" | tee "$here/result"

verdict=rejected
if grep -q 'H1 accepted' "$here/result"; then
    verdict=promoted
    cp "$candidate" "$dir/best.net.part"
    mv "$dir/best.net.part" "$dir/best.net"
fi
echo "$verdict" >"$here/verdict"
echo "generation $number: $verdict"
