#!/bin/bash
# Stands in a `bin` folder before sbatch, scancel or rm, so that an everyday example with no sandbox does no harm to the
# one who tests it. It guards against accidents alone. Jobs are noted beside that folder, for cluster/helpers.bash.
set -o pipefail
name=${0##*/} lane=${0%/bin/*}
real=$(PATH=${PATH//"$lane/bin:"/} type -P "$name") || { echo "$name: command not found" >&2; exit 127; }

# Has the example skipped, with a report like those of watch.bash.
refuse() {
    printf '\036gresbook skip %s\036' "$1" >&2
    exit 127
}

case $name in
    sbatch)
        # Slurm adds up every --mail-type, even NONE, so mail can only be kept from strangers.
        "$real" --no-requeue --mail-user="$(id -un)" "$@" | while IFS= read -r line; do
            id=${line#Submitted batch job }
            [[ $id != +([0-9]) ]] || : >"$lane/submitted-$id"
            printf '%s\n' "$line"
        done
        exit
        ;;
    scancel)
        ids=0
        for word; do
            for id in ${word//,/ }; do
                [[ $id == [0-9]* ]] || continue
                ids=$((ids + 1)) id=${id%%[!0-9]*}
                [[ -f $lane/submitted-$id || $id == "$SLURM_JOB_ID" ]] ||
                    refuse "its \`scancel\` names a job that it did not submit"
                : >"$lane/cancelled-$id"
            done
        done
        ((ids > 0)) || refuse "its \`scancel\` names no job, so it could cancel any of yours"
        ;;
    rm)
        # As in `rm -r $PROJECT/*`, where the variable is one that examples do not get.
        for word; do
            [[ $word != /* || ${word%/} == /*/* ]] ||
                refuse "it would remove \`$word\`; if a variable is missing, pass it with \`--env NAME\`"
        done
        ;;
esac
exec "$real" "$@"
