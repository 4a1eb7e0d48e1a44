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

# install_translator FOLDER: gives the driver in that build folder the best translator of SPIR-V that can be had.
# Without it, the driver uses llvm-spirv-15 and takes SPIR-V up to 1.3 only.
install_translator() {
    local release prefix=$build/llvm-spirv
    for release in 22 21 20 19; do
        if command -v "llvm-spirv-$release" >/dev/null; then return; fi
    done
    if command -v apt-cache >/dev/null && apt-cache show llvm-spirv-19 2>/dev/null | grep -q '^Filename'; then
        install_packages translator
    elif [[ -x $prefix/bin/llvm-spirv-19 ]] || { command -v micromamba >/dev/null &&
        micromamba create -qy --override-channels -c conda-forge -p "$prefix" llvm-spirv-19 >&2; }; then
        mkdir -p "$1/lib/charcl"
        ln -sf "$prefix/bin/llvm-spirv-19" "$1/lib/charcl/"
    fi
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
    install_translator "$1"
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
