#!/usr/bin/env bash
# install_test.bash BUILD COMPILER: installs, moves the prefix, and uses nothing but what was installed.
set -euxo pipefail
build=$1 compiler=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first prefix
PATH=$scratch/prefix/bin:$PATH

lambent render prefix/share/lambent/scenes/cornell.json --size 64x64 --error 10 -o cornell.png
[[ $(head -c 4 cornell.png | tail -c 3) == PNG ]]
[[ $(ldd prefix/bin/lambent) == *"$scratch/prefix/"* ]]
[[ $(ldd prefix/bin/lambent) != *OpenImageIO* ]]
test -s prefix/share/lambent/scenes/scene.schema.json
grep -q '^\.SS lambent render' prefix/share/man/man1/lambent.1

# shellcheck source=/dev/null
source prefix/share/bash-completion/completions/lambent
COMP_WORDS=(lambent ren) COMP_CWORD=1
_lambent lambent
[[ ${COMPREPLY[*]} == render ]]
COMP_WORDS=(lambent render --wire) COMP_CWORD=2
_lambent lambent
[[ ${COMPREPLY[*]} == --wireframe ]]

cmake -S prefix/share/doc/lambent/example -B example -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" \
  -DCMAKE_CXX_COMPILER="$compiler" >/dev/null
cmake --build example
[[ $(example/example) == *"sky 800 cd/m2"* ]]
lambent info box.lambent
test -s box.png -a -s box.ply
