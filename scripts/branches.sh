#!/bin/sh
# Plays the games with branches that gomoku's net learns from beside the corpus. The same checkout
# always plays the same games. See docs/corpus.md.
set -eu

usage() {
    cat >&2 <<'END'
usage: branches.sh DIR SEED...

Each seed adds 1,000 games to DIR, with about half a million positions. Calls with different seeds
may run at once, and the same command goes on after an interruption.

  SANQI  the program [sanqi]
END
    exit 2
}

[ $# -ge 2 ] || usage
dir=$1
shift
mkdir -p "$dir"
for seed in "$@"; do
    for share in renju:15:400 freestyle:15:300 standard:15:100 caro:15:100 freestyle:20:100; do
        rule=${share%%:*} games=${share##*:} size=${share#*:} size=${size%:*}
        name=$dir/$seed-$rule-$size
        [ ! -e "$name.games" ] || continue
        # A resumed run would start with empty tables, and so play other games.
        rm -f "$name.part"
        "${SANQI:-sanqi}" selfplay --game "$rule" --size "$size" --nodes 4000 --resign 700 --branch-every 300 \
            --threads 1 --seed "$seed" --games "$games" --out "$name.part"
        mv "$name.part" "$name.games"
    done
done
