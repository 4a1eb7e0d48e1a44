# shellcheck shell=bash
# What the scripts here and .ci/run share. Progress goes to stderr.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
toolchain=$build/toolchain
toolchain_options=()

die() {
    echo "$0: $*" >&2
    exit 1
}

# listed FILE PURPOSE...: the packages in those parts of a list in scripts/.
listed() {
    local purpose package
    while read -r purpose package _; do
        if [[ " ${*:2} " == *" $purpose "* ]]; then echo "$package"; fi
    done <"$root/scripts/$1"
}

missing_packages() {
    local package
    for package in $(listed packages.txt "$@"); do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>&1) == installed* ]] || echo "$package"
    done
}

apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@")
    ((EUID == 0)) || command=(sudo "${command[@]}")
    "${command[@]}" >&2 </dev/null
}

# install_packages PURPOSE...: installs what is missing from those parts of packages.txt.
install_packages() {
    local missing other_way="install micromamba, mamba or conda, which need no root, and run this again."
    if [[ -f $build/build.ninja ]]; then other_way="remove $build, $other_way"; fi
    if ! command -v dpkg-query >/dev/null; then
        command -v clang-22 >/dev/null ||
            die "Clang 22 is missing. Install the equivalents of scripts/packages.txt, or $other_way"
        return
    fi
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0

    echo "Installing ${missing[*]}" >&2
    { apt_get update && apt_get install --no-install-recommends "${missing[@]}"; } ||
        die "packages are missing. As root, run: apt-get install ${missing[*]}
Debian 12 has Clang and LLVM 22 only in the suite bookworm-security, so apt's sources must list that.
Or $other_way"
}

conda_client() {
    local client
    for client in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda; do
        if command -v "$client"; then return; fi
    done
    return 1
}

# conda_install FOLDER PACKAGE...
conda_install() {
    local client verb=create
    client=$(conda_client) || die "this needs packages from conda-forge. Install micromamba, mamba or conda."
    if [[ -f $1/conda-meta/history ]]; then verb=install; fi
    echo "Installing packages from conda-forge into $1" >&2
    "$client" $verb -qy --override-channels -c conda-forge -p "$@" >&2 </dev/null ||
        die "$client could not install these from conda-forge: ${*:2}"
}

# install_toolchain PURPOSE...: installs those parts of toolchain.txt, and makes `configure` and `compile` use them.
install_toolchain() {
    local wanted record=$toolchain/installed.txt
    [[ $(uname -m) == x86_64 ]] || die "the pinned toolchain is for x86-64. Install scripts/packages.txt instead."
    mapfile -t wanted < <(listed toolchain.txt "$@")
    if ! [[ -f $record ]] || listed toolchain.txt "$@" | grep -vxFf "$record" >/dev/null; then
        conda_install "$toolchain" "${wanted[@]}"
        printf '%s\n' "${wanted[@]}" >>"$record"
    fi
    PATH=$toolchain/bin:$PATH
    unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH # an active environment sets these
    toolchain_options=(-DCHARCL_PORTABLE=ON "-DCMAKE_PREFIX_PATH=$toolchain" -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF)
}

is_portable() {
    grep -qs '^CHARCL_PORTABLE:BOOL=ON' "$1/CMakeCache.txt"
}

# The build folder that packages are made of.
portable_build() {
    if is_portable "$build"; then echo "$build"; else echo "$build/portable"; fi
}

# needs_toolchain PURPOSE...: a build folder keeps its tools, and a new one takes the system's if it can without sudo.
needs_toolchain() {
    if [[ -f $build/build.ninja ]]; then
        is_portable "$build"
    elif [[ ${CHARCL_TOOLCHAIN:-} ]]; then
        [[ $CHARCL_TOOLCHAIN =~ ^(conda|system)$ ]] || die "CHARCL_TOOLCHAIN must be conda or system"
        [[ $CHARCL_TOOLCHAIN == conda ]]
    else
        [[ $(uname -m) == x86_64 && $(conda_client) && $(missing_packages "$@") ]] &&
            ! { ((EUID == 0)) && apt_get update && apt_get install --simulate llvm-22-dev; } 2>/dev/null
    fi
}

# install_tools PURPOSE...
install_tools() {
    if needs_toolchain "$@"; then install_toolchain "$@"; else install_packages "$@"; fi
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
    cmake -S "$root" -B "$1" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER="$(command -v clang-22)" \
        -DCMAKE_CXX_COMPILER="$(command -v clang++-22)" "${toolchain_options[@]}" "${@:2}" >&2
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
