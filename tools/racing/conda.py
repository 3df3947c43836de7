"""Import this first: it loads the peers' newer C++ runtime before numpy and OpenImageIO bring in the system's."""

import ctypes
import os
from pathlib import Path

PEERS = Path(os.environ.get("LAMBENT_PEERS", Path.home() / ".cache/lambent/peers"))
if not PEERS.exists():
    raise SystemExit(
        "The race needs OSPRay and Open Image Denoise. Set LAMBENT_PEERS to where they are, or run:\n"
        f"  micromamba create -p {PEERS} -c conda-forge ospray=3.2 openimagedenoise=2.5"
    )
for name in ("libgcc_s.so.1", "libstdc++.so.6", "libtbb.so.12"):
    ctypes.CDLL(str(PEERS / "lib" / name), ctypes.RTLD_GLOBAL)
