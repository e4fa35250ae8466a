#!/usr/bin/env bash
# Writes everything in this folder but README.md. Runs resume, so it can be stopped and repeated.
# Name `runs` or `tables` to do only that half.
set -euo pipefail
cd "$(dirname "$0")"

yahoo=arts,business,computers,education,entertainment,health,recreation,reference,science,social,society
published="--dataset business,computers,education,health,science,social --observed 0.3,0.7 --test-size 0.4"
missing="--dataset $yahoo --observed 0.3,0.7"

# Status 1 means that a data set could not be had or a fold failed, which the tables mark.
run() { ldlbench run --results "runs/$1" --time-limit 600 "${@:2}" || [ $? = 1 ]; }
report() { ldlbench report --results "runs/$1" --out "$2" "${@:3}"; }

runs() {
    run ldl --algo all --dataset ldl
    run ldl --algo ensemble --select-by kl --dataset ldl
    run paper --config ldl-hr-tables
    run ablation --config ldl-hr-ablation
    run sensitivity --config ldl-hr-sensitivity
    run glocal --algo glocal --no-tune $published
    run glocal --algo glocal $published
    run multilabel --algo glocal --no-tune $missing
    run multilabel --algo glocal,ridge,glocal-global,glocal-local,leml,lsml,br-logistic,br-svm $missing
    run multilabel --algo all --dataset multilabel
}

tables() {
    classification=zero-one,error-probability
    report ldl ldl.csv
    report ldl ldl.md --metric zero-one,kl
    report paper ldl-hr-paper.csv --metric $classification
    report paper ldl-hr-paper.md --metric $classification --control ldl-hr --published
    report ablation ldl-hr-ablation.md --metric $classification --control ldl-h
    report sensitivity ldl-hr-sensitivity.md --metric zero-one
    report glocal glocal-paper.csv --metric ranking-loss,auc,coverage
    report glocal glocal-paper.md --metric ranking-loss --published
    report multilabel multilabel.csv
    report multilabel multilabel.md --metric ranking-loss,micro-f1,recovery-ranking-loss

    # The report draws many figures; keep the main ones.
    report ldl runs/figures --metric zero-one,kl --figures png
    report sensitivity runs/figures/sensitivity --metric zero-one --figures png
    report multilabel runs/figures --metric ranking-loss --figures png
    mkdir -p figures
    cp runs/figures/*ldl-cv-10-{mismatch,*-critical-difference}.png figures/
    cp runs/figures/sensitivity/*-sensitivity-*.png figures/
    cp runs/figures/*multilabel-cv-10-{by-share-*,ranking-loss-critical-difference}.png figures/
}

for half in ${1:-runs tables}; do "$half"; done
