#!/bin/sh
# Trains a game's next net from the repository alone: the shipped net, the corpus and the recipe here.
# Run in the commit before a net's own, it makes that net again. See docs/corpus.md.
set -eu

usage() {
    cat >&2 <<'END'
usage: train.sh gomoku|xiangqi|jiaqi OUT [MORE_GAMES...]

  SANQI  the program [built from this checkout]
  NET    the net to continue from [the shipped one]
END
    exit 2
}

[ $# -ge 2 ] || usage
game=$1
out=$2
shift 2
root=$(dirname "$0")/..
case $game in
    gomoku) set -- --epochs 1 --batch 4096 --rate 0.0008 --decay 0.002 --lookahead 0.7 --blend 0 "$root/corpus" "$@" ;;
    xiangqi)
        # These shards were labelled by nets without relations, and would now weaken the net.
        outgrown="089cffa7 1bd0912a 21a3df7b 2e680f2e 3628f345 3c809b31 3cbd00df 55bfea3b 71d0573f 78a5eaeb
            8c4bdacb 9b719fed b9d2e556 ba59f0af bffc22da d339eb44 d93fd00b ec038b2b f7526978"
        for shard in "$root"/corpus/xiangqi-9-*.shard; do
            case $outgrown in
                *"$(basename "${shard##*-}" .shard)"*) ;;
                *) set -- "$@" "$shard" ;;
            esac
        done
        set -- --epochs 1 --batch 8192 --rate 0.00015 --decay 0.04 --lookahead 0.8 --blend 0 "$@"
        ;;
    jiaqi) set -- --epochs 3 --batch 2048 --rate 0.001 --decay 1 --lookahead 0.7 --blend 0.1 "$root/corpus" "$@" ;;
    *) usage ;;
esac

# The number of threads decides the order of the sums, and so the last bits of the weights.
set -- train --game "$game" --init "${NET:-$root/nets/$game.net}" --out "$out" --threads 2 "$@"
if [ -n "${SANQI:-}" ]; then
    exec "$SANQI" "$@"
fi
exec cargo run --release --manifest-path "$root/Cargo.toml" -- "$@"
