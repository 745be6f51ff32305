# shellcheck shell=bash
# Sourced by every step: stops at an error, and moves to the root of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Lists the project's files that match the patterns, whether or not they are committed yet.
project_files() {
    git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
        [[ ! -f $file ]] || echo "$file"
    done
}

fail() {
    echo "$0: $*" >&2
    exit 1
}

# Sets `scratch` to an empty folder outside the checkout, which goes when the step ends.
make_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
}
