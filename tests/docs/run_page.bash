#!/usr/bin/env bash
# run_page.bash PROGRAM PAGE: runs a page's commands and scenes in order; `help` stands for the examples in --help.
# A block that follows a line ending in "`NAME.EXT`:" is saved under that name. Every page starts with scenes/, the
# tutorial's files, room.lambent and points.csv.
set -euo pipefail
program=$1 page=$2
root=$(readlink -f "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Small pictures and short solves, which leave a command's meaning alone.
lambent() {
  local help quick=()
  help=$("$program" "$1" --help)
  [[ $help != *"  --size "* ]] || quick+=(--size 96x54)
  [[ $help != *"  --time "* ]] || quick+=(--time 0.2)
  echo "lambent $*" >&2
  "$program" "$@" "${quick[@]}"
}

script_of() {
  awk -v run="$2" '
    /^```/ && !inside {
      inside = 1; kind = substr($0, 4); text = ""
      file = match(before, /`[[:alnum:]_-]+\.[a-z]+`:$/) ? substr(before, RSTART + 1, RLENGTH - 3) : ""
      if (file == "" && kind == "json") file = "snippet.json"
      next
    }
    /^```/ {
      inside = 0; before = ""
      if (file != "" && kind != "sh") printf "cat >%s <<\"END\"\n%sEND\n", file, text
      if (run && kind == "json" && text ~ /"objects"/) print "lambent info " file
      next
    }
    inside {
      text = text $0 "\n"
      if (run && (continued || sub(/^(lambent|build\/lambent|tools\/run) /, "lambent "))) { print; continued = /\\$/ }
      next
    }
    NF { before = $0 }' "$1"
}

cp -r "$root/scenes" .
mkdir bin
ln -s "$(type -P true)" bin/xdg-open
export PATH=$scratch/bin:$PATH XDG_CACHE_HOME=$scratch/cache
eval "$(script_of "$root/docs/tutorial.md" 0)"
printf 'x,y,z,nx,ny,nz\n0,0.75,-0.8,0,1,0\n' >points.csv
lambent solve room.json -o room.lambent

if [[ $page == help ]]; then
  script=$("$program" --man | sed -n 's/\\-/-/g; s/\\(aq/'\''/g; /^lambent [a-z]/p')
else
  script=$(script_of "$page" 1)
fi
test -n "$script"
eval "$script"
