"""Loading Ladybug, whose wheel needs OpenSSL 3 and does not bring it, and on Windows a UTF-8 locale."""

import functools
import importlib
import locale
import sys
from contextlib import suppress
from pathlib import Path

from kanrengo.errors import SetupError

FIXES = {
    "win32": "Use Python 3.11.5 or later, which brings it, and keep your user cache folder writable",
    "darwin": "Install it with `brew install openssl@3`",
}
FIX_ON_LINUX = "Install it, as with `apt install libssl3` or `dnf install openssl3-libs`"


@functools.cache
def load_library() -> None:
    if sys.platform == "win32":
        _lend_pythons_openssl()
        # Ladybug has paths in UTF-8, and its C++ library would read some of them in the system's code page.
        with suppress(locale.Error):
            locale.setlocale(locale.LC_CTYPE, ".UTF8")
    from ladybug import _backend

    if _backend.get_pybind_module() is None:
        raise SetupError(
            f"The embedded database's library does not load ({_backend._PYBIND_IMPORT_ERROR}). "
            f"It needs OpenSSL 3. {FIXES.get(sys.platform, FIX_ON_LINUX)}."
        )


if sys.platform == "win32":

    def _lend_pythons_openssl() -> None:
        """python.org's Python has the two libraries, but without the `-x64` that Ladybug asks for."""
        import ctypes
        import shutil
        import ssl  # loads them, and the copy of libssl needs the original libcrypto

        from kanrengo.files.checksums import fetched_folder
        from kanrengo.home import shared_cache

        names = {f"{library}-3.dll": f"{library}-3-x64.dll" for library in ("libcrypto", "libssl")}
        with suppress(OSError):
            for name in names.values():
                ctypes.WinDLL(name)
            return

        def copy(folder: Path) -> None:
            originals = Path(importlib.import_module("_ssl").__file__).parent
            for original, name in names.items():
                shutil.copyfile(originals / original, folder / name)

        with suppress(OSError):
            folder = fetched_folder(shared_cache() / f"openssl-{ssl.OPENSSL_VERSION_NUMBER:x}", copy)
            for name in names.values():
                ctypes.WinDLL(str(folder / name))
