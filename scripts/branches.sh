#!/bin/sh
# Trains gomoku's next net on the corpus and on games with branches, which it plays first.
# Run in the commit before a net's own, it makes that net again. See docs/corpus.md.
set -eu

usage() {
    cat >&2 <<'END'
usage: branches.sh DIR

Each of two rounds plays with the last round's net, and trains DIR/ROUND.net. The same command goes on
after an interruption.

  SANQI  the program [sanqi]
END
    exit 2
}

[ $# -eq 1 ] || usage
dir=$1
sanqi=${SANQI:-sanqi}
root=$(dirname "$0")/..
net=$root/nets/gomoku.net

# Plays a seed's 1,000 games, which have about half a million positions.
play() {
    for share in renju:15:400 freestyle:15:300 standard:15:100 caro:15:100 freestyle:20:100; do
        rule=${share%%:*} games=${share##*:} size=${share#*:} size=${size%:*}
        name=$dir/$1-$rule-$size
        [ ! -e "$name.games" ] || continue
        # Games repeat only in an unbroken run on one thread.
        rm -f "$name.part"
        "$sanqi" selfplay --game "$rule" --size "$size" --net "$net" --nodes 4000 --resign 700 \
            --branch-every 300 --threads 1 --seed "$1" --games "$games" --out "$name.part"
        mv "$name.part" "$name.games"
    done
}

mkdir -p "$dir"
round=0
for seeds in "101 102 103 104 105 106" "201 202 203"; do
    round=$((round + 1))
    if [ ! -e "$dir/$round.net" ]; then
        for seed in $seeds; do play "$seed"; done
        SANQI=$sanqi NET=$net "$root/scripts/train.sh" gomoku "$dir/$round.net" "$dir"/*.games
    fi
    net=$dir/$round.net
done
