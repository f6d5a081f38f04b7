#!/bin/sh
# Plays one match as several shards under GNU parallel, then rates them together.
#
#   scripts/match-parallel.sh SHARDS OUT MATCH-ARGUMENTS...
#
# Shard I goes to the folder OUT/I, and the same command continues an interrupted run.
# SANQI names the program. For other machines, which must see OUT and the engines under the same
# paths, give GNU parallel its own options: PARALLEL='--sshloginfile hosts --workdir .'
set -eu

case ${1-} in
    '' | 0* | *[!0-9]*) set -- ;;
esac
if [ $# -lt 3 ]; then
    echo "usage: $0 SHARDS OUT MATCH-ARGUMENTS..." >&2
    exit 2
fi
sanqi=${SANQI:-sanqi}
shards=$1
out=$2
shift 2

# An unusual replacement string leaves braces in the match's arguments alone.
seq "$shards" | parallel --quote --halt now,fail=1 --line-buffer -I '%shard%' --tagstring 'shard %shard%' \
    "$sanqi" match --concurrency 1 --shard "%shard%/$shards" --out "$out/%shard%" "$@" >/dev/null

set --
for shard in $(seq "$shards"); do
    set -- "$@" "$out/$shard"
done
exec "$sanqi" rate -- "$@"
