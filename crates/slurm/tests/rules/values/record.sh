#!/bin/bash
# Prints each command of commands.txt with `+` if a real Slurm takes it, or else `-`, and with what Slurm said.
#   tests/lab/lab.sh run STATE bash -c "$(cat record.sh)" <commands.txt
cd || exit
grep -v '^#' | while read -r _ command; do
    case $command in
        '') continue ;;
        sbatch*) program=--wrap=true ;;
        *) program=true ;;
    esac
    if said=$(timeout 20 bash -c "$command $program" 2>&1 </dev/null); then mark=+; else mark=-; fi
    scancel --me
    printf '%s %s\t%s\n' "$mark" "$command" "${said//$'\n'/ }"
done
