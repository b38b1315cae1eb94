#!/bin/sh
# sysroot.sh ARCHITECTURE TRIPLET FOLDER: lays out static libraries for a Debian architecture.
# It has an apt state of its own, so it needs no root and changes nothing on this machine.
set -eu

architecture=$1 triplet=$2 root=$3
packages="libyaml-dev zlib1g-dev libxxhash-dev libmd-dev libsodium-dev libssl-dev"

rm -rf "$root"
mkdir -p "$root/work/lists/partial" "$root/work/sources"
cd "$root/work"

for file in /etc/apt/sources.list /etc/apt/sources.list.d/debian.sources /etc/apt/sources.list.d/ubuntu.sources; do
    [ ! -f "$file" ] ||
        sed -e 's/^Types: deb$/& deb-src/' -e '/^deb /{p;s/^deb /deb-src /;}' "$file" >"sources/${file##*/}"
done

apt_get() {
    apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" \
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o Dir::State::Status=/dev/null \
        -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$PWD/sources" \
        -o "APT::Sandbox::User=$(id -un)" "$@"
}

apt_get update
# shellcheck disable=SC2086 # one word for each package
apt_get download $packages
for package in *.deb; do dpkg-deb --extract "$package" "$root"; done
find "$root/usr" -name '*.so' -delete

# Debian's libcurl needs Kerberos, which has no static library, so this one speaks HTTP alone.
apt_get source curl >/dev/null
cd curl-*/
{
    ./configure --host="$triplet" --prefix=/usr --libdir="/usr/lib/$triplet" --disable-shared \
        --with-openssl --with-zlib --with-ca-bundle=/etc/ssl/certs/ca-certificates.crt --with-ca-fallback \
        --without-libpsl --without-libidn2 --without-brotli --without-zstd --without-nghttp2 --without-librtmp \
        --disable-dict --disable-file --disable-ftp --disable-gopher --disable-imap --disable-ldap \
        --disable-mqtt --disable-netrc --disable-pop3 --disable-rtsp --disable-smb --disable-smtp \
        --disable-telnet --disable-tftp --disable-manual --disable-maintainer-mode --disable-dependency-tracking \
        PKG_CONFIG=false CFLAGS=-O1 CPPFLAGS="-I$root/usr/include -I$root/usr/include/$triplet" \
        LDFLAGS="-L$root/usr/lib/$triplet" &&
        make -C lib -j "$(getconf _NPROCESSORS_ONLN)" install DESTDIR="$root" &&
        make -C include install DESTDIR="$root" &&
        make install-pkgconfigDATA DESTDIR="$root"
} >"$root/curl.log" 2>&1 || { tail -n 20 "$root/curl.log" >&2 && exit 1; }
cd "$root"
rm -rf work curl.log
touch ready
