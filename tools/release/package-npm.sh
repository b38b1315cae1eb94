#!/bin/sh
# package-npm.sh PREFIX VERSION OS CPU OUT: packs the installation at PREFIX, and the launcher for it.
set -eu

prefix=$1 version=$2 os=$3 cpu=$4 out=$5
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$out" "$work/launcher/package/bin" "$work/launcher/package/tools/release" "$work/platform"

# pack FOLDER NAME MEMBERS: MEMBERS are the package's own part of its package.json.
pack() {
    cp LICENSE README.md "$work/$1/package"
    cat >"$work/$1/package/package.json" <<EOF
{
  "name": "$2",
  "version": "$version",
  "description": "Shows where a Solana program's compute units go, and fails CI when they grow.",
  "license": "MIT",
  $3
}
EOF
    COPYFILE_DISABLE=1 tar -czf "$out/$2-$version.tgz" -C "$work/$1" package
}

# LiteSVM's native package is replay's executor. All else works without it, so an offline install does.
litesvm=$(sed -n 's/.*"litesvm": //p' tools/cu-bench/executor/package.json | tr -d ,)
executors="\"litesvm-$os-$cpu\": $litesvm"
[ "$os" != linux ] || executors="\"litesvm-$os-$cpu-gnu\": $litesvm, \"litesvm-$os-$cpu-musl\": $litesvm"
cp -R "$prefix" "$work/platform/package"
pack platform "cu-tools-$os-$cpu" "\"os\": [\"$os\"], \"cpu\": [\"$cpu\"],
  \"optionalDependencies\": {$executors}"

# The launcher is the same on every platform. It holds the action, so a workflow needs no submodule.
cp action.yml "$work/launcher/package"
cp tools/release/action.sh "$work/launcher/package/tools/release"
programs='' peers='' optional=''
for main in tools/*/main.c; do
    name=$(basename "${main%/main.c}")
    install -m 755 tools/release/launcher.sh "$work/launcher/package/bin/$name"
    programs="$programs, \"$name\": \"bin/$name\""
done
# npm would fetch an optional dependency from the registry, where these names are not ours. It never
# fetches an optional peer.
for platform in linux-x64 linux-arm64 darwin-x64 darwin-arm64; do
    peers="$peers, \"cu-tools-$platform\": \"$version\""
    optional="$optional, \"cu-tools-$platform\": {\"optional\": true}"
done
pack launcher cu-tools "\"bin\": {${programs#, }},
  \"peerDependencies\": {${peers#, }},
  \"peerDependenciesMeta\": {${optional#, }}"
