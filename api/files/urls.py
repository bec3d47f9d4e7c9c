"""From a path or URL to its file system."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from kanrengo.errors import InputError, SetupError, require_extra

if TYPE_CHECKING:
    from fsspec import AbstractFileSystem


def file_system(location: str | os.PathLike[str]) -> tuple[AbstractFileSystem, str]:
    """With the path inside it. A missing package, a refusal or a server that is down is named here."""
    import fsspec

    url = os.fspath(location)
    if url.startswith(("s3://", "s3a://")):
        require_extra("s3", "s3fs")
    try:
        system, path = fsspec.url_to_fs(url)
        system.invalidate_cache()  # another process may have written since the last listing
        if bucket := bucket_of(system, path):
            _try_out(system, path, bucket)
    except ImportError as error:
        raise SetupError(f"{url} needs a package that is not installed: {error}.") from None
    except FileNotFoundError:
        raise InputError(f"The bucket of {url} does not exist.") from None
    except Exception as error:  # each client library has errors of its own
        raise InputError(f"{url} cannot be reached: {str(error).rstrip('.')}.") from error
    return system, path


def _try_out(system: AbstractFileSystem, path: str, bucket: str) -> None:
    """`isfile` and its like answer no to any fault. A user may have rights to a part of the bucket only."""
    try:
        system.info(path)
    except FileNotFoundError:
        with suppress(PermissionError):
            if not system.exists(bucket):
                system.ls(bucket)


def bucket_of(system: AbstractFileSystem, path: str) -> str | None:
    """An object store has buckets, which are never ours to make or remove, and no real folders."""
    protocols = {system.protocol} if isinstance(system.protocol, str) else set(system.protocol)
    return path.partition("/")[0] if protocols & {"s3", "gs", "abfs", "oss"} else None
