#!/bin/sh
# Runs the program of this file's name from the npm package for this platform. It is a shell script,
# not JavaScript, so that exec hands over the signals, descriptors and exit code as they are.
case $(uname -sm) in
"Linux x86_64") package=cu-tools-linux-x64 ;;
"Linux aarch64") package=cu-tools-linux-arm64 ;;
"Darwin x86_64") package=cu-tools-darwin-x64 ;;
"Darwin arm64") package=cu-tools-darwin-arm64 ;;
*) echo "error: cu-tools has no package for $(uname -sm); build it from source" >&2 && exit 2 ;;
esac

# Package managers link to this file. The package is found as Node finds one, in the folders above.
folder=$(readlink -f "$0")
name=${folder##*/}
while folder=${folder%/*} && [ -n "$folder" ]; do
    program=$folder/node_modules/$package/bin/$name
    [ ! -x "$program" ] || exec "$program" "$@"
done
echo "error: $name was not found in a package $package; install that package's tarball beside cu-tools" >&2
exit 2
