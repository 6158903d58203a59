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

# need_packages PACKAGE...: installs the Debian packages that are missing, and removes none.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here: install your system's equivalent of $*" >&2
    return 1
  fi
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing ${missing[*]}" >&2
  "${apt[@]}" update >/dev/null
  "${apt[@]}" install -y --no-remove --no-install-recommends "${missing[@]}" >/dev/null
}

# need_program PROGRAM PACKAGE...: installs the Debian packages unless the program is on the path.
need_program() {
  command -v "$1" >/dev/null || need_packages "${@:2}"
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
