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
net=${NET:-$root/nets/$game.net}
case $game in
    gomoku) set -- --epochs 1 --batch 4096 --rate 0.0008 --decay 0.002 --lookahead 0.7 --blend 0 "$root/corpus" "$@" ;;
    xiangqi) set -- --epochs 1 --batch 16384 --rate 0.0001 --decay 0.02 --lookahead 0.8 --blend 0 --rescore "$net" "$root/corpus" "$@" ;;
    jiaqi) set -- --epochs 3 --batch 2048 --rate 0.001 --decay 1 --lookahead 0.7 --blend 0.1 "$root/corpus" "$@" ;;
    *) usage ;;
esac

# The number of threads decides the order of the sums, and so the last bits of the weights.
set -- train --game "$game" --init "$net" --out "$out" --threads 2 "$@"
if [ -n "${SANQI:-}" ]; then
    exec "$SANQI" "$@"
fi
exec cargo run --release --manifest-path "$root/Cargo.toml" -- "$@"
