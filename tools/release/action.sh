#!/usr/bin/env bash
# The steps of action.yml, which sets the variables that they read.
set -euo pipefail

source_folder=$(cd "$(dirname "$0")/../.." && pwd)

output() {
    echo "$1=$2" >>"$GITHUB_OUTPUT"
}

# Changes with the sources, and with the system whose libraries they are linked to.
build_key() {
    cd "$source_folder"
    {
        uname -sm
        cat /etc/os-release
        find Makefile include lib tools -name node_modules -prune -o -type f -exec sha256sum {} + | LC_ALL=C sort
    } | sha256sum | cut -c 1-32
}

# Sets no `folder` when there is nothing to build.
locate() {
    local found key
    if found=$(cu-ci --version 2>/dev/null) && [[ -z $INPUT_VERSION || $found == "cu-ci ${INPUT_VERSION#v}" ]]; then
        echo "Using $found from PATH."
        return
    fi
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

# Fills `words` from the input named $1, whose text is $2. xargs knows quotes, and expands nothing.
split() {
    words=()
    [[ $2 == *[![:space:]]* ]] || return 0
    if ! xargs printf '%s\0' <<<"${2//$'\r'/}" >"$scratch/words"; then
        echo "::error title=cu-tools::The input \`$1\` has a quote that is not closed."
        output exit-code 2
        exit 2
    fi
    mapfile -d '' words <"$scratch/words"
}

# The target branch's baseline shows a rise that the pull request approves. The gate does without it.
fetch_base_baseline() {
    [[ -n $BASE_COMMIT ]] &&
        { git cat-file -e "$BASE_COMMIT" || git fetch --quiet --no-tags --depth 1 origin "$BASE_COMMIT"; } &&
        git show "$BASE_COMMIT:./$INPUT_BASELINE" >"$scratch/base-baseline.json"
}

gate() {
    local words arguments pattern code=0
    scratch=$(mktemp -d "$RUNNER_TEMP/cu-tools.XXXXXX")
    split command "$INPUT_COMMAND"
    arguments=("${words[@]}")
    if [[ -n $INPUT_BASELINE ]]; then
        arguments+=("--baseline=$INPUT_BASELINE")
        if [[ $INPUT_COMMAND =~ ^(ci|run|compare)$ ]] && fetch_base_baseline 2>/dev/null; then
            arguments+=("--base-baseline=$scratch/base-baseline.json")
        fi
    fi
    split args "$INPUT_ARGS"
    arguments+=("${words[@]}" --)
    split logs "$INPUT_LOGS"
    shopt -s globstar
    local IFS=
    for pattern in "${words[@]}"; do
        # shellcheck disable=SC2206 # A glob that matches nothing stays, for cu-ci to refuse.
        arguments+=($pattern)
    done

    cu-ci "${arguments[@]}" || code=$?

    output exit-code "$code"
    # Each step has a summary file of its own, so this one holds the report alone.
    if [[ -s $GITHUB_STEP_SUMMARY ]]; then
        cp "$GITHUB_STEP_SUMMARY" "$scratch/report.md"
        output report "$scratch/report.md"
    fi
    return "$code"
}

case ${1-} in
locate) locate ;;
build) build ;;
gate) gate ;;
*) echo "usage: $0 locate|build|gate" >&2 && exit 2 ;;
esac
