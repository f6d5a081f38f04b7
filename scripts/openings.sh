#!/bin/sh
# Makes the built-in sets of openings afresh. Run it from the repository's root; SANQI names the program.
set -eu

make_set() {
    "${SANQI:-sanqi}" openings --game "$1" --size "$2" --count "$3" --seed 2026 --nodes 20000 --balance 60 >"openings/$1-$2.part"
    mv "openings/$1-$2.part" "openings/$1-$2.txt"
}

make_set freestyle 15 300
make_set freestyle 20 300
make_set standard 15 300
make_set renju 15 300
make_set caro 15 200
make_set xiangqi 9 300
make_set jiaqi 5 200
