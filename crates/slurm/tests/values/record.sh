#!/bin/bash
# Prints what a real Slurm makes of each command in commands.txt: `+` if it takes it, and `-` if not.
# Run it in the lab `birch`, and put the letters in the column of that release:
#   tests/lab/lab.sh run STATE bash -c "$(cat record.sh)" <commands.txt
cd || exit
grep -v '^#' | while read -r _ command; do
    [ -n "$command" ] || continue
    case $command in
        sbatch*) program=--wrap=true ;;
        *) program=true ;;
    esac
    if said=$(timeout 20 bash -c "$command $program" 2>&1 </dev/null); then mark=+; else mark=-; fi
    scancel --me
    printf '%s %s\t%s\n' "$mark" "$command" "${said//$'\n'/ }"
done
