"""Installs one conda-forge package. `Package.install` runs this as a child process and reads any error from stdout."""

import asyncio
import os
import shutil
import sys
import threading
import time
from pathlib import Path

from rattler import Client, Gateway, RepoDataRecord, Subdir, VirtualPackage, install, solve
from rattler.package_streaming import download_and_extract


def announce(records: list[RepoDataRecord]) -> None:
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"  fetching {megabytes:.0f} MB in {len(records)} package(s)", file=sys.stderr)


async def download(specification: str, prefix: Path, with_dependencies: bool) -> None:
    channels = [os.environ.get("KBP_CONDA_CHANNEL") or "conda-forge"]
    gateway = Gateway(cache_dir=prefix.parent / "index")
    # What an interrupted attempt left here may be half written. The package cache is checked by rattler.
    shutil.rmtree(prefix, ignore_errors=True)
    print("  reading the package index", file=sys.stderr)
    if with_dependencies:
        records = await solve(channels, [specification], gateway=gateway, virtual_packages=VirtualPackage.detect())
        announce(records)
        await install(records, prefix, cache_dir=prefix.parent / "packages", show_progress=sys.stderr.isatty())
    else:
        found = await gateway.query(channels, [Subdir("noarch")], [specification], recursive=False)
        builds = [record for records in found for record in records]
        if not builds:
            raise LookupError(f"the channel has no {specification}")
        newest = max(builds, key=lambda record: record.build_number)
        announce([newest])
        await download_and_extract(Client.default_client(), newest.url, prefix, newest.sha256)


def end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def main() -> None:
    specification, prefix, mode = sys.argv[1:]
    threading.Thread(target=end_with_parent, args=[os.getppid()], daemon=True).start()
    status = 1
    try:
        asyncio.run(download(specification, Path(prefix), mode == "solve"))
        status = 0
    except Exception as error:
        print(" ".join(str(error).split()), flush=True)
    finally:
        os._exit(status)  # An orderly exit sometimes crashes in rattler's threads.


if __name__ == "__main__":
    main()
