#!/usr/bin/env bash
# Run the main jobs with the Windows build, under Wine, as on a Japanese machine.
# Usage: .ci/test-windows.sh .venv/bin [pytest arguments]
set -euo pipefail
bin=$(cd "$1" && pwd) repository=$PWD
shift
for program in wine localedef micromamba; do
  command -v $program >/dev/null || {
    echo "This needs $program: apt install wine wine64 locales, and micromamba from conda-forge." >&2
    exit 1
  }
done

top=$repository/build/windows
export WINEPREFIX=$top/wine WINEDEBUG=-all
windows="$WINEPREFIX/drive_c/関連語 ソフト表" # in CP932, ソ and 表 end in the byte of a backslash
python=$windows/Python packages=$windows/Python/Lib/site-packages
install=("$bin/uv" pip install -q -p "$bin/python" --python-platform x86_64-pc-windows-msvc --python-version 3.11
  --link-mode copy --target "$packages")

if [ ! -e "$top/ready" ]; then
  rm -rf "$top" && mkdir -p "$top/locales"
  localedef -i ja_JP -f UTF-8 "$top/locales/ja_JP.UTF-8"
  wine winecfg -v win10 2>/dev/null
  micromamba create -y -q --platform win-64 -p "$top/python" -c conda-forge python=3.11
  mkdir "$windows" && mv "$top/python" "$python" && rm -rf "${python:?}/lib"
  # Give OpenSSL the names that it has in python.org's Python, which are not those that Ladybug asks for.
  for library in ssl crypto; do
    cp "$python/Library/bin/lib$library-3-x64.dll" "$python/DLLs/lib$library-3.dll"
    rm "$python/Library/bin/lib$library-3-x64.dll"
  done
  LC_ALL=C sed -i -E 's/(libssl|libcrypto)-3-x64\.dll/\1-3.dll\x00\x00\x00\x00/g' \
    "$python"/DLLs/{_ssl.pyd,_hashlib.pyd,libssl-3.dll,libcrypto-3.dll}
  touch "$top/ready"
fi

rm -rf "$top/dist"
"$bin/uv" build -q -p "$bin/python" --out-dir "$top/dist" "$repository"
# Later builds of pydantic, which spaCy imports, need a system library that Wine 8 lacks.
"${install[@]}" --reinstall-package kanrengo "$(echo "$top"/dist/*.whl)[papers]" pytest hypothesis 'pydantic<2.7'
if [ -d "$packages/lib" ]; then # where a cross-install leaves MeCab's library
  cp -R "$packages"/lib/site-packages/* "$packages" && rm -r "${packages:?}/lib"
fi
cp -R "$("$bin/python" -c 'import importlib.util as u; print(u.find_spec("en_core_web_sm").submodule_search_locations[0])')"* \
  "$packages"

# The locale gives Windows the code page 932. Wine 8's own C runtime lacks functions that numpy needs.
[ $# -gt 0 ] || set -- tests/windows tests/cypher/test_{compacting,library_queries}.py tests/service/test_{formats,terms}.py
env LOCPATH="$top/locales" LC_ALL=ja_JP.UTF-8 WINEDLLOVERRIDES=ucrtbase=n,b \
  wine "$python/python.exe" -m pytest -v -p no:cacheprovider -k "not neo4j" --basetemp 'C:\関連語 ソフト表\作業' "$@" \
  </dev/null 2>&1 |
  "$bin/python" -uc 'import sys; sys.stdin.reconfigure(encoding="cp932", errors="replace"); sys.stdout.writelines(sys.stdin)'
