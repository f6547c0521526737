#!/bin/sh
# usage: dist.sh VERSION
# Packs what is in bin/ into an archive that works wherever it is unpacked.
set -eu
cd "$(dirname "$0")/.."

name=emaildrop-$1-$(go env GOOS)-$(go env GOARCH)
rm -rf "dist/$name"
scripts/install.sh "dist/$name"
install -m 644 LICENSE README.md "dist/$name"
install -m 644 plugins/mail-reader/internal/airport/LICENSE "dist/$name/LICENSE.airports"
cd dist

# An archive that root unpacks must not belong to whoever has the builder's uid.
case $(tar --version) in
*GNU*) tar -czf "$name.tar.gz" --owner 0 --group 0 "$name" ;;
*) COPYFILE_DISABLE=1 tar -czf "$name.tar.gz" --uid 0 --gid 0 "$name" ;;
esac
rm -r "$name"

if command -v sha256sum >/dev/null; then
	sha256sum -- *.tar.gz
else
	shasum -a 256 -- *.tar.gz
fi >SHA256SUMS
echo "dist/$name.tar.gz"
