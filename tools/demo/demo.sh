#!/bin/sh
# demo.sh FOLDER: records a small real suite there, makes one function cost more, and runs the gate.
# `make demo` gives it the compiler as SBF_COMPILE, the linker as SBF_LINK, and the npm packages as PACKAGES.
set -eu

rm -rf "$1"
cp -R fixtures/demo "$1"
cp fixtures/programs/lab/sbf.h "$1"
cd "$1"
ln -s "$PACKAGES" node_modules
mkdir -p target/deploy
# A repository of its own, or cu-ci would take the IDLs of the checkout around it.
git init -q

build() {
    $SBF_COMPILE -gdwarf-4 -c -o target/vault.o vault.c
    $SBF_LINK target/vault.o target/deploy/vault.so
}

# show STATUS COMMAND...: the tests' own output is on standard error, and is shown only after another status.
show() {
    expected=$1 status=0
    shift
    printf '\n$ %s\n' "$*"
    "$@" 2>tests.log || status=$?
    [ $status = "$expected" ] && return
    cat tests.log >&2
    echo "the demo stopped: \`$*\` exited with $status, and not $expected" >&2
    exit 1
}

build
show 0 cu-ci test --profile
show 0 cu-ci baseline save
show 0 cat slower.patch
patch -s -p1 <slower.patch
build
show 1 cu-ci test --profile
