# Installs what the checks need, if it is missing. Other scripts source this.

# debian PACKAGE...
debian() {
  [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ] || return 0
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" > /dev/null
}

# rust_for VERSION TARGET...
# Puts conda-forge's Rust of this version first on the PATH, unless the one that is there has these targets.
# It is kept in CARGO_TARGET_DIR.
rust_for() {
  local version=$1 target packages=() has_all=true
  shift
  for target; do
    [ -d "$(rustc --print target-libdir --target "$target")" ] || has_all=false
    packages+=("rust-std-$target=$version")
  done
  $has_all && return
  local toolchain=$CARGO_TARGET_DIR/toolchains/$version-$1
  # Its dependencies are a C compiler, which the machine has.
  [ -x "$toolchain/bin/cargo" ] || micromamba create -y -q -p "$toolchain" -c conda-forge --no-deps \
    "rust=$version" "rust-std-$(rustc --print host-tuple)=$version" "${packages[@]}"
  export PATH=$toolchain/bin:$PATH
}
