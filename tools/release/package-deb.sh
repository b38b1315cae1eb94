#!/bin/sh
# package-deb.sh WORK VERSION OUT: packs what `make deb` installed under WORK/debian/cu-tools into OUT.
set -eu

version=$2
out=$(cd "$3" && pwd)
cd "$1"
root=debian/cu-tools
share=$root/usr/share

# Where Debian wants these, and in what form.
strip "$root"/usr/bin/*
gzip -9n "$share"/man/man*/*
mv "$share/zsh/site-functions" "$share/zsh/vendor-completions"
mv "$share/doc/cu-tools/LICENSE" "$share/doc/cu-tools/copyright"

# dpkg-shlibdeps works only in a source package's folder.
printf 'Source: cu-tools\n\nPackage: cu-tools\nArchitecture: any\n' >debian/control
libraries=$(dpkg-shlibdeps -O "$root"/usr/bin/*)
architecture=$(dpkg --print-architecture)
size=$(du -sk "$root" | cut -f 1)

install -d -m 755 "$root" "$root/DEBIAN"
cat >"$root/DEBIAN/control" <<EOF
Package: cu-tools
Version: $version
Architecture: $architecture
Maintainer: ${DEB_MAINTAINER:-The cu-tools contributors}
Installed-Size: $size
Depends: ${libraries#shlibs:Depends=}
Recommends: jq, ca-certificates
Suggests: nodejs, npm
Section: devel
Priority: optional
Description: show where a Solana program's compute units go
 Small programs that record a test suite as it is, report the cost of each
 instruction, and fail CI when it grows.
EOF
dpkg-deb --root-owner-group --build "$root" "$out/cu-tools_${version}_$architecture.deb"
