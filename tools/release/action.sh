#!/usr/bin/env bash
# The steps of action.yml, which sets the variables that they read.
# shellcheck disable=SC2153
# It keeps to bash 3.2, where `set -u` takes an empty array for an unset one.
set -eo pipefail

source_folder=$(cd "$(dirname "$0")/../.." && pwd)

output() {
    echo "$1=$2" >>"$GITHUB_OUTPUT"
}

refuse() {
    echo "::error title=cu-tools::$1"
    output exit-code 2
    exit 2
}

# Changes with the sources, and with the system whose libraries they are linked to.
build_key() {
    cd "$source_folder"
    {
        uname -sm
        cat /etc/os-release 2>/dev/null || sw_vers
        find Makefile include lib tools -name node_modules -prune -o -type f -print | LC_ALL=C sort | xargs cat
    } | git hash-object --stdin
}

# Succeeds, and puts it on PATH, when the cu-ci at $1 runs and has the version that was asked for.
use() {
    local found
    found=$("$1" --version 2>/dev/null) && [[ -z $INPUT_VERSION || $found == "cu-ci ${INPUT_VERSION#v}" ]] || return
    echo "Using $found at $1."
    dirname "$1" >>"$GITHUB_PATH"
}

# Sets no `folder` when there is nothing to build.
locate() {
    local folder=$PWD key
    while [[ -n $folder ]]; do
        use "$folder/node_modules/.bin/cu-ci" && return
        folder=${folder%/*}
    done
    use "$(command -v cu-ci)" && return
    [[ -f $source_folder/Makefile ]] ||
        refuse "No cu-ci of the right version runs here. Add the cu-tools package for $(uname -sm) to the project."
    key=cu-tools-$(build_key)
    output key "$key"
    output folder "$RUNNER_TEMP/$key"
    if [[ -n $INPUT_VERSION ]] && ! grep -qF "CU_VERSION \"${INPUT_VERSION#v}\"" "$source_folder/include/cu/base.h"; then
        echo "::warning title=cu-tools::The input \`version\` is not the version that \`uses:\` points to, which will run."
    fi
}

build() {
    # A restored build is of no use if this runner lacks a library that it needs.
    if ! { "$FOLDER/bin/cu-ci" --version && "$FOLDER/bin/cu-comment" --version; } 2>/dev/null; then
        "$source_folder/.ci/install-packages" build
        make -s -C "$source_folder" -j "$(getconf _NPROCESSORS_ONLN)" BUILD="$FOLDER.build" PREFIX="$FOLDER" install
    fi
    echo "$FOLDER/bin" >>"$GITHUB_PATH"
}

# Adds to `arguments` the words of the input named $1, whose text is $2. xargs knows quotes, and expands nothing.
add_words() {
    local word
    [[ $2 == *[![:space:]]* ]] || return 0
    tr -d '\r' <<<"$2" | xargs printf '%s\0' >"$scratch/words" ||
        refuse "The input \`$1\` has a quote that is not closed."
    while IFS= read -r -d '' word; do arguments+=("$word"); done <"$scratch/words"
}

# A pull request is tested as a merge into the tip of its target branch. The event's base can be older
# than that tip, and would then blame the pull request for the branch's own rise.
base_commit() {
    local parents
    parents=$(git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p' | xargs)
    if [[ $parents == *" $EVENT_HEAD" ]]; then echo "${parents%% *}"; else echo "$EVENT_BASE"; fi
}

# The target branch's baseline shows a rise that the pull request approves. The gate does without it.
fetch_base_baseline() {
    local base
    [[ -n $EVENT_BASE ]] && base=$(base_commit) &&
        { git cat-file -e "$base" || git fetch --quiet --no-tags --depth 1 origin "$base"; } &&
        git show "$base:./$INPUT_BASELINE" >"$scratch/base-baseline.json"
}

gate() {
    local arguments=() command=$INPUT_COMMAND history=$RUNNER_TEMP/cu-tools-history.jsonl code=0
    scratch=$(mktemp -d "$RUNNER_TEMP/cu-tools.XXXXXX")
    if [[ -n $INPUT_TEST ]]; then
        [[ -z $INPUT_LOGS ]] || refuse "Give the input \`test\` or \`logs\`, not both."
        command="test"
    fi
    add_words command "$command"
    case $command in ci | test) arguments+=("--reports=$scratch/reports") ;; esac
    [[ -z $INPUT_BASELINE ]] || arguments+=("--baseline=$INPUT_BASELINE")
    case $command in ci | test | run | compare)
        [[ $INPUT_HISTORY != true ]] || arguments+=("--history=$history")
        if [[ -n $INPUT_BASELINE ]] && fetch_base_baseline 2>/dev/null; then
            arguments+=("--base-baseline=$scratch/base-baseline.json")
        fi
        ;;
    esac
    add_words args "$INPUT_ARGS"
    arguments+=(--)
    add_words test "$INPUT_TEST"
    add_words logs "$INPUT_LOGS"

    cu-ci "${arguments[@]}" || code=$?

    output exit-code "$code"
    # Each step has a summary file of its own, so this one holds the report alone.
    if [[ -s $GITHUB_STEP_SUMMARY ]]; then
        cp "$GITHUB_STEP_SUMMARY" "$scratch/report.md"
        output report "$scratch/report.md"
    fi
    [[ ! -d $scratch/reports ]] || output reports "$scratch/reports"
    if [[ -s $history && -z $EVENT_BASE && $GITHUB_REF == "refs/heads/$DEFAULT_BRANCH" ]]; then
        output keep-history true
        [[ ! -d $scratch/reports ]] || cp "$history" "$scratch/reports/history.jsonl"
    fi
    return "$code"
}

# Jobs that name their reports apart would otherwise replace each other's comment.
comment() {
    local arguments=(--input "$REPORT")
    [[ ${INPUT_ARTIFACT:-cu-tools-report} == cu-tools-report ]] || arguments+=("--marker=$INPUT_ARTIFACT")
    cu-comment "${arguments[@]}"
}

case ${1-} in
locate) locate ;;
build) build ;;
gate) gate ;;
comment) comment ;;
*) echo "usage: $0 locate|build|gate|comment" >&2 && exit 2 ;;
esac
