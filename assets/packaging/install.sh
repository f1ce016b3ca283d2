#!/bin/sh
# Copies the files beside this script under a prefix, or removes them from there.
set -eu

usage() {
  echo "Usage: install.sh [--remove] [PREFIX]     PREFIX is ~/.local, or /usr/local for root" >&2
  exit 2
}

remove=
if [ "${1-}" = --remove ]; then
  remove=1
  shift
fi
[ $# -le 1 ] || usage
if [ "$(id -u)" = 0 ]; then prefix=${1-/usr/local}; else prefix=${1-$HOME/.local}; fi
case $prefix in
'' | -*) usage ;;
/*) ;;
# Not every shell expands the ~ in make's PREFIX=~/apps.
'~'/*) prefix=$HOME/${prefix#??} ;;
*) prefix=$PWD/$prefix ;;
esac
case $prefix in *[\"\`\$\\%]*)
  printf '%s\n' "install.sh: a menu entry cannot name $prefix; choose a folder without \" \` \$ \\ or %" >&2
  exit 2
  ;;
esac
cd "$(dirname "$0")"
if [ -d "$prefix" ] && [ "$(cd "$prefix" && pwd -P)" = "$(pwd -P)" ]; then
  echo "install.sh: these files are in $prefix already; choose another folder" >&2
  exit 2
fi

umask 022
find bin share -type f | while IFS= read -r file; do
  case $remove$file in
  1*) rm -f "$prefix/$file" ;;
  bin/*) install -D "$file" "$prefix/$file" ;;
  *) install -D -m 644 "$file" "$prefix/$file" ;;
  esac
done

if [ "$remove" ]; then
  rmdir "$prefix/share/sluice/schema" "$prefix/share/sluice" "$prefix/share/doc/sluice" "$prefix/share/doc/sluice-designer" 2>/dev/null || true
else
  # A desktop's PATH often lacks the prefix.
  entry=share/applications/app.sluice.designer.desktop
  { grep -v '^Exec=' $entry && printf 'Exec="%s/bin/sluice-designer" %%f\n' "$prefix"; } >"$prefix/$entry"
fi

# A machine without a desktop has none of these, and needs none.
refresh() { if command -v "$1" >/dev/null && [ -d "$2" ]; then "$1" "$2"; fi; }
refresh update-mime-database "$prefix/share/mime"
refresh update-desktop-database "$prefix/share/applications"
if [ -d "$prefix/share/icons/hicolor" ]; then touch "$prefix/share/icons/hicolor"; fi

if [ "$remove" ]; then
  printf 'Removed Sluice from %s.\n' "$prefix"
else
  printf 'Installed sluice and sluice-designer in %s/bin.\n' "$prefix"
  case :$PATH: in *:"$prefix/bin":*) ;; *) echo "That folder is not on your PATH; add it." ;; esac
fi
