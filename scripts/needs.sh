# shellcheck shell=bash
# Sourced from the repository's top by the tests and the benchmarks. Each need_* function makes
# something available, and installs it into .tools/ if the machine lacks it.

tools=$PWD/.tools
# The release's flags, so that all steps share what Go has compiled.
export CGO_ENABLED=0 GOFLAGS="${GOFLAGS:-} -trimpath"

# need_program COMMAND VERSION PACKAGE puts COMMAND on the PATH, in that version or a later one.
# If the machine has none, PACKAGE comes from conda-forge.
need_program() {
  local command=$1 version=$2 package=$3
  local prefix=$tools/$package
  if [[ ! -x $prefix/bin/$command ]]; then
    has_version "$command" "$version" && return
    command -v micromamba >/dev/null || fail "$command $version or later is needed. Install it, or install micromamba and run this again."
    echo "Installing $package $version into .tools/"
    micromamba create --quiet --yes --root-prefix "$tools/mamba" --prefix "$prefix" \
      --override-channels --channel conda-forge "$package=$version" "${@:4}" >/dev/null
  fi
  PATH=$prefix/bin:$PATH
}

has_version() {
  local found
  found=$("$1" --version 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)+' | head -n 1) || return 1
  printf '%s\n' "$2" "$found" | sort -V -C
}

# The tests find Debian's PostgreSQL by themselves, though it is not on the PATH.
need_postgres() {
  compgen -G '/usr/lib/postgresql/*/bin/pg_ctl' >/dev/null || need_program pg_ctl 15 postgresql
}

need_node() {
  need_program node 24 nodejs
}

need_pnpm() {
  need_node
  need_program pnpm 10 pnpm nodejs=24
}

need_node_modules() {
  need_pnpm
  pnpm install --frozen-lockfile --reporter=silent || fail "pnpm could not install the linters."
}

# need_packages FOLDER NAME TITLE installs what FOLDER's lock file pins into .tools/NAME.
need_packages() {
  need_pnpm
  mkdir -p "$tools/$2"
  cp "$1"/* "$tools/$2"
  pnpm install --dir "$tools/$2" --frozen-lockfile --reporter=silent || fail "pnpm could not install $3."
}

# need_dsh installs DSH 0.2.1, which DeepSeek ships as one executable in a Python wheel. The tests
# run its unpacked files (see test/host/kit/unpack.js). The executable stays, as packed/dsh.
need_dsh() {
  need_pnpm
  [[ $OSTYPE != linux* ]] || need_program bwrap 0.11 bubblewrap # DSH's sandbox for commands
  [[ -z ${DSH_BIN:-} ]] || return 0
  local dir=$tools/dsh-0.2.1
  export DSH_BIN=$dir/unpacked/dsh.mjs
  [[ ! -x $DSH_BIN ]] || return 0
  echo "Installing DSH 0.2.1 into .tools/"
  mkdir -p "$dir"
  python3 -m pip install --quiet --disable-pip-version-check --root-user-action=ignore --no-deps --upgrade --target "$dir/packed" \
    deepseek-harness-runtime-bin==0.2.1rc2 || fail "pip could not install DSH. Python 3 with pip is needed."
  ln -sf "$dir"/packed/deepseek_harness_runtime/runtime/deepseek-harness-sdk-runtime-*64 "$dir/packed/dsh"
  printf '[{id: headless-startup, disabled: true}, {id: headless-runner, disabled: true}, {insert: [{id: unpack, name: "%s"}]}]' \
    "$PWD/test/host/kit/unpack.js" >"$dir/unpack.yml"
  env -i PATH="$PATH" HOME="$dir/home" DSH_HOME="$dir/home/dsh" DSH_TELEMETRY_DISABLED=1 UNPACK_TO="$dir/unpacked" \
    DEEPSEEK_BASE_URL=http://127.0.0.1:0 "$dir/packed/dsh" --profile headless --patch "$dir/unpack.yml"
  rm -r "$dir/home" "$dir/unpack.yml"
}

need_old_dsh() {
  need_pnpm
  [[ -z ${OLD_DSH_BIN:-} ]] || return 0
  need_packages test/host/dsh dsh "DSH 0.1.0"
  export OLD_DSH_BIN=$tools/dsh/node_modules/.bin/dsh
}

# Chromium has no conda-forge package, so this one goes through Debian's, outside .tools/.
need_chromium() {
  [[ -n ${CHROMIUM_BIN:-} ]] || command -v chromium chromium-browser google-chrome >/dev/null && return
  command -v apt-get >/dev/null && ((EUID == 0)) || fail "Chromium is needed. Put it on the PATH, or name it in CHROMIUM_BIN."
  echo "Installing Debian's chromium"
  apt-get -qq update
  DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends chromium fonts-dejavu-core >/dev/null
}

need_bowhead() {
  export BOWHEAD_BIN=$tools/bin/bowhead
  go build -ldflags='-s -w' -o "$BOWHEAD_BIN" ./cmd/bowhead
}

# need_models [NAME]... pulls those models, or every listed one (1 GB), into BOWHEAD_MODELS or else .tools/models.
need_models() {
  need_bowhead
  export BOWHEAD_MODELS=${BOWHEAD_MODELS:-$tools/models}
  local name
  for name in ${*:-$("$BOWHEAD_BIN" --home "$tools/home" model list --json | grep -oE '"name":"[^"]+' | cut -d '"' -f 4)}; do
    "$BOWHEAD_BIN" --home "$tools/home" model pull "$name" >/dev/null
  done
}

fail() {
  echo "$1" >&2
  exit 1
}
