# shellcheck shell=bash
# What scripts/run, scripts/test and .ci/run share. Progress goes to stderr.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034 # the scripts use it
build=$root/build

die() {
    echo "$0: $*" >&2
    exit 1
}

# install_packages PURPOSE...: installs what is missing from those parts of packages.txt.
install_packages() {
    local purpose package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "$0: this is not Debian; assuming the equivalents of scripts/packages.txt are installed" >&2
        return
    fi
    while read -r purpose package _; do
        if [[ " $* " == *" $purpose "* && $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>&1) != installed* ]]; then
            missing+=("$package")
        fi
    done <"$root/scripts/packages.txt"
    ((${#missing[@]})) || return 0

    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    { "${apt[@]}" update && "${apt[@]}" install --no-install-recommends "${missing[@]}"; } >&2 </dev/null ||
        die "packages are missing. As root, run: apt-get install ${missing[*]}
Debian 12 has Clang and LLVM 22 only in the suite bookworm-security, so apt's sources must list that."
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
    cmake -S "$root" -B "$1" -G Ninja --log-level=WARNING \
        -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 "${@:2}" >&2
}

# compile FOLDER [TARGET...]
compile() {
    ninja -C "$1" -j "$(nproc)" "${@:2}" >&2
}

# offer_help ARGUMENT...: answers --help with the script's opening comment.
offer_help() {
    [[ ${1:-} == --help || ${1:-} == -h ]] || return 0
    sed -n '2,/^# shellcheck/{/shellcheck/!s/^# \?//p}' "$0"
    exit
}
