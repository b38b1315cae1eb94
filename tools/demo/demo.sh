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

build() {
    $SBF_COMPILE -gdwarf-4 -c -o target/vault.o vault.c
    $SBF_LINK target/vault.o target/deploy/vault.so
}

# The tests' own output is on standard error.
show() {
    printf '\n$ %s\n' "$*"
    "$@" 2>>tests.log
}

build
show cu-ci test --profile
show cu-ci baseline save
show cat slower.patch
patch -s -p1 <slower.patch
build
code=0
show cu-ci test --profile || code=$?
[ $code = 1 ] || { cat tests.log >&2 && exit 1; }
