#!/bin/sh
# Checks that Linux has what a Qt platform needs. Installs it where that takes no password, and
# otherwise names the command. Called by ./run with a Python and `xcb` or `offscreen`.
set -eu
[ "$(uname)" = Linux ] || exit 0
qt=$("$1" -c 'import importlib.util as u; print(u.find_spec("PySide6").submodule_search_locations[0])')/Qt
plugin=$qt/plugins/platforms/libq$2.so

is_complete() {
    ! ldd "$plugin" "$qt/lib/libQt6Widgets.so.6" "$qt/lib/libQt6OpenGL.so.6" 2>/dev/null | grep -q 'not found' &&
        [ -n "$(find /usr/share/fonts /usr/local/share/fonts "${HOME:-}/.fonts" -name '*.[ot]t[fc]' 2>/dev/null | head -n 1)" ]
}
is_complete && exit 0

if command -v apt-get >/dev/null; then
    install='apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 fonts-dejavu-core libxkbcommon-x11-0 libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xfixes0 libxcb-xkb1 libsm6'
elif command -v dnf >/dev/null; then
    install='dnf install -y mesa-libEGL mesa-libGL glib2 dbus-libs fontconfig dejavu-sans-fonts libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms libSM'
elif command -v pacman >/dev/null; then
    install='pacman -S --needed --noconfirm libglvnd glib2 dbus fontconfig ttf-dejavu libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms libsm'
else
    echo "Qt may lack system libraries. If the window does not open, install those that this lists as not found: ldd $plugin"
    exit 0
fi

if [ "$(id -u)" = 0 ]; then
    echo "Installing the system libraries that Qt needs."
    sh -c "$install"
elif sudo -n true 2>/dev/null; then
    echo "Installing the system libraries that Qt needs."
    sudo -n sh -c "$install"
else
    echo "Qt needs some system libraries. Run this once, then start Slopewise again:"
    echo "  sudo sh -c '$install'"
    exit 1
fi
