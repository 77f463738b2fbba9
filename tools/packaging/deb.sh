#!/bin/sh
# deb.sh FOLDER PACKAGE VERSION: packs what is installed in FOLDER/root, into FOLDER's parent.
set -eu
umask 022
package=$2 version=$3

find . -maxdepth 1 -name '*.md' -exec install -D -m 644 -t "$1/root/usr/share/doc/$package" {} +
cd "$1"
strip --strip-unneeded root/usr/bin/* root/usr/lib/*/libtsb.so.*.*
gzip -9n root/usr/share/man/*/*

# dpkg-shlibdeps insists on finding a source package's folder.
mkdir debian root/DEBIAN
touch debian/control
libraries=$(dpkg-shlibdeps -O root/usr/bin/* | sed 's/^shlibs:Depends=//')

echo 'activate-noawait ldconfig' >root/DEBIAN/triggers
cat >root/DEBIAN/control <<END
Package: $package
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-$package} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk root/usr | cut -f 1)
Depends: ${libraries:?}
Recommends: gnuplot-nox | gnuplot, graphviz, xdg-utils
Section: science
Priority: optional
Description: record, analyse and draw the traces of search algorithms
 Small programs that read and write one compressed format and chain with
 pipes, and the C library that records a search in that format.
END
dpkg-deb --root-owner-group -Zgzip --build root ..
