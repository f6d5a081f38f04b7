#!/bin/sh
# Makes the built-in xiangqi book afresh, from the first moves of games that sanqi plays against
# itself. Run it from the repository's root; SANQI names the program.
set -eu

sanqi=${SANQI:-sanqi}
games=$(mktemp -d)
trap 'rm -rf "$games"' EXIT
echo startpos >"$games/start"

engine="cmd=$sanqi,option.randomness=small"
"$sanqi" match --game xiangqi --engine "$engine" --engine "$engine" --openings "$games/start" \
    --games 200 --nodes 100000 --draw-after 8 --out "$games/match"
"$sanqi" book build "$games/match" --out openings/xiangqi-book.dat
