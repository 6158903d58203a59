# shellcheck shell=bash
# Installs what a step lacks, and runs cargo for other targets. Source it:
#
#   source .ci/toolchain.sh
#   need_program shellcheck shellcheck
#   cargo_for wasm32-unknown-unknown build --release

# Tools that no package manager puts on the system go here, outside the checkout.
LOGITKIT_TOOLS=${LOGITKIT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/logitkit}
mkdir -p "$LOGITKIT_TOOLS"
PATH=$LOGITKIT_TOOLS/bin:$PATH

# fail MESSAGE: ends the step.
fail() {
  echo "$1" >&2
  exit 1
}

# apt_as_root ARGUMENT...: a quiet apt-get that asks nothing and waits its turn.
apt_as_root() {
  command -v apt-get >/dev/null || fail "There is no apt-get here: install your system's equivalent by hand"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" "$@" >/dev/null
}

# need_packages PACKAGE...: installs the Debian packages that are missing, and removes none.
need_packages() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  apt_as_root update && apt_as_root install -y --no-remove --no-install-recommends "${missing[@]}"
}

# need_program PROGRAM PACKAGE...: installs the Debian packages unless the program is on the path.
need_program() {
  command -v "$1" >/dev/null || need_packages "${@:2}"
}

# need_qemu_system CPU PACKAGE: puts qemu-system-CPU on the path. Its package is only unpacked, since
# installing it would remove any QEMU tools of another version.
need_qemu_system() {
  local program=qemu-system-$1 folder=$LOGITKIT_TOOLS/$2 libraries archive
  command -v "$program" >/dev/null && return
  echo "Unpacking $2" >&2
  apt_as_root update
  mapfile -t libraries < <(apt-get -s install --no-install-recommends "$2" | awk '/^Inst lib/ { print $2 }')
  need_packages "${libraries[@]}"
  mkdir -p "$folder" "$LOGITKIT_TOOLS/bin"
  (cd "$folder" && apt-get -qq download "$2" qemu-system-common qemu-system-data)
  for archive in "$folder"/*.deb; do
    dpkg -x "$archive" "$folder"
    rm "$archive"
  done
  ln -sf "$folder/usr/bin/$program" "$LOGITKIT_TOOLS/bin/"
}

# need_conda_package NAME[=VERSION] [OPTION...]: installs from conda-forge, and prints the prefix.
need_conda_package() {
  local prefix=$LOGITKIT_TOOLS/conda/${1/=/-}
  if [[ ! -e $prefix/.complete ]]; then
    micromamba create -q -y -p "$prefix" -c conda-forge "$@" >&2 || return
    touch "$prefix/.complete"
  fi
  echo "$prefix"
}

# has_prebuilt_std TARGET: whether the target's standard library is installed, or rustup can add it.
has_prebuilt_std() {
  local refused=$LOGITKIT_TOOLS/rustup-cannot-add-$1
  [[ -d $(rustc --print target-libdir --target "$1") ]] && return
  # Offline, rustup is slow to give up, so it is asked once a day.
  [[ -n $(find "$refused" -mtime 0 2>/dev/null) ]] && return 1
  rustup target add "$1" >/dev/null 2>&1 && return
  echo "rustup cannot add $1: building its standard library from source" >&2
  touch "$refused"
  return 1
}

# std_source: prints the folder of the standard library's source, at the compiler's version.
std_source() {
  local library=lib/rustlib/src/rust/library prefix
  prefix=$(rustc --print sysroot)
  if [[ ! -d $prefix/$library ]]; then
    prefix=$(need_conda_package "rust-src=$(rustc -V | cut -d' ' -f2)" --no-deps) || return
  fi
  echo "$prefix/$library"
}

# cargo_for TARGET COMMAND [ARGUMENT...]: runs `cargo COMMAND --target TARGET ARGUMENT...`.
cargo_for() {
  local target=$1 command=$2 crates source
  shift 2
  if has_prebuilt_std "$target"; then
    cargo "$command" --target "$target" "$@"
    return
  fi
  case $target in
    *-none*) crates=core ;;
    wasm32-*) crates=std,panic_abort ;;
    *) crates=std ;;
  esac
  source=$(std_source) || return
  # RUSTC_BOOTSTRAP would let unstable features into the project too, so no other build gets it.
  RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$source \
    cargo "$command" -Zbuild-std="$crates" --target "$target" "$@"
}
