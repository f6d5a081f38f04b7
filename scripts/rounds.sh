#!/bin/sh
# Trains a net in rounds, on games that the corpus has no room for. See docs/corpus.md.
set -eu

usage() {
    cat >&2 <<'END'
usage: rounds.sh gomoku|xiangqi DIR ROUND...

Each round plays with the last round's net, from its own number as the seed. It then trains
DIR/ROUND.net on the corpus and on all the games in DIR. The same command goes on after an interruption.

  SANQI     the program [sanqi]
  NET       the net to begin with [the shipped one]
  GAMES     the games of each round [gomoku 80000, xiangqi 60000]
  SELFPLAY  arguments for selfplay [gomoku grows branches, xiangqi plays at 600 nodes]
END
    exit 2
}

[ $# -ge 3 ] || usage
game=$1 dir=$2
shift 2
sanqi=${SANQI:-sanqi}
root=$(dirname "$0")/..
net=${NET:-$root/nets/$game.net}
# A share is a rule, its board size, and its tenths of the games.
case $game in
    gomoku)
        games=${GAMES:-80000} shares="renju:15:4 freestyle:15:3 standard:15:1 caro:15:1 freestyle:20:1" starts=
        selfplay=${SELFPLAY:---nodes 300 --detours 0.05 --resign 800 --branch-every 120 --branch-nodes 200}
        ;;
    xiangqi)
        games=${GAMES:-60000} shares=xiangqi:9:10 starts=$root/openings/starts/xiangqi.txt
        selfplay=${SELFPLAY:---nodes 600 --detours 0.05 --resign 1000 --balance 400 --start-share 0.6 --start-plies 10}
        ;;
    *) usage ;;
esac

mkdir -p "$dir"
for round in "$@"; do
    if [ ! -e "$dir/$round.net" ]; then
        for share in $shares; do
            rule=${share%%:*} tenths=${share##*:} size=${share#*:} size=${size%:*}
            # shellcheck disable=SC2086 # The variable holds several arguments.
            "$sanqi" selfplay --game "$rule" --size "$size" --net "$net" $selfplay --seed "$round" \
                ${starts:+--starts "$starts"} --games $((games * tenths / 10)) --out "$dir/$round-$rule-$size.games"
        done
        SANQI=$sanqi NET=$net "$root/scripts/train.sh" "$game" "$dir/$round.net" "$dir"/*.games
    fi
    net=$dir/$round.net
done
