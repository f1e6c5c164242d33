# shellcheck shell=sh disable=SC2034 # the variables are for the scripts that source this
# What the package's and the image's build share.

PATH=$PATH:/usr/sbin:/sbin

fail() {
  echo "$1" >&2
  exit 1
}

# need_tools COMMAND:PACKAGE...  names every package that is missing, at once.
need_tools() {
  missing=
  for tool; do
    command -v "${tool%:*}" >/dev/null || missing="$missing ${tool#*:}"
  done
  [ -z "$missing" ] || fail "build tools are missing: apt-get install$missing"
}

# Sets $project, $out, $fast, $version and $architectures.
read_options() {
  project=$(cd "$(dirname "$0")/../.." && pwd)
  out=$project/build
  fast=
  architectures='arm64 amd64'
  while [ $# -gt 0 ]; do
    case "$1 ${2:-}" in
      '--fast '*) fast=--fast ;;
      '--out '?*) out=$2 && shift ;;
      '--arch arm64' | '--arch amd64') architectures=$2 && shift ;;
      *) fail "usage: $0 [--fast] [--out FOLDER] [--arch arm64|amd64]" ;;
    esac
    shift
  done
  out=$(realpath -m "$out")
  version=$(cd "$project" && node -p 'require("./package.json").version')
}
