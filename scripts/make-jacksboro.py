#!/usr/bin/env python3
"""Makes data/jacksboro.tif and the flight over it. Needs python-matplotlib-data and gdal-bin."""

import math
import struct
import subprocess
import tempfile
import zipfile
from pathlib import Path

ARCHIVE = Path("/usr/share/matplotlib/mpl-data/sample_data/jacksboro_fault_dem.npz")
DATA = Path(__file__).resolve().parent.parent / "data"
COLS, ROWS = 403, 344
STEP_DEG = 3 / 3600
SPACING_X_M, SPACING_Z_M = 74.6, 92.5
FRAMES, FRAMES_PER_S = 600, 60
CLEARANCE_M = 250


def read_array(name: str, code: str, count: int) -> tuple[float, ...]:
    """The values of a .npy file are its last bytes."""
    layout = struct.Struct(f"<{count}{code}")
    with zipfile.ZipFile(ARCHIVE) as archive:
        return layout.unpack(archive.read(f"{name}.npy")[-layout.size :])


def write_geotiff(heights_m: tuple[float, ...]) -> None:
    # The archive gives the outer edges of the cells, and its "ymin" is the first row's: the north.
    west, south = read_array("xmin", "d", 1)[0], read_array("ymax", "d", 1)[0]
    header = f"ncols {COLS}\nnrows {ROWS}\nxllcorner {west}\nyllcorner {south}\ncellsize {STEP_DEG}\n"
    rows = (" ".join(map(str, heights_m[row * COLS : (row + 1) * COLS])) for row in range(ROWS))
    with tempfile.TemporaryDirectory() as folder:
        grid = Path(folder) / "grid.asc"
        grid.write_text(header + "\n".join(rows) + "\n")
        options = "-q -ot Int16 -a_srs EPSG:4326 -co COMPRESS=DEFLATE -co PREDICTOR=2 -co ZLEVEL=9"
        credit = "TIFFTAG_COPYRIGHT=Courtesy of the U.S. Geological Survey"
        subprocess.run(
            ["gdal_translate", *options.split(), "-co", f"BLOCKYSIZE={ROWS}", "-mo", credit]
            + [str(grid), str(DATA / "jacksboro.tif")],
            check=True,
        )


def ground_track_m(frame: float) -> tuple[float, float]:
    """An S-curve of about 10 km, from the eastern lowland west into the mountains."""
    share = frame / (FRAMES - 1)
    return 24000 - 9000 * share, 21000 - 3000 * share + 1000 * math.sin(2 * math.pi * share)


def write_flight(heights_m: tuple[float, ...]) -> None:
    track = [ground_track_m(frame) for frame in range(FRAMES)]
    ground_m = [heights_m[round(z / SPACING_Z_M) * COLS + round(x / SPACING_X_M)] for x, z in track]

    def around(values: list[float], frame: int) -> list[float]:
        return values[max(frame - 60, 0) : frame + 61]

    # A mean of running maxima is smooth, and never under the ground.
    crest_m = [max(around(ground_m, frame)) for frame in range(FRAMES)]
    lines = ["t,x,y,z,yaw,pitch"]
    for frame, (x, z) in enumerate(track):
        crests_m = around(crest_m, frame)
        y = sum(crests_m) / len(crests_m) + CLEARANCE_M
        ahead_x, ahead_z = ground_track_m(frame + 1)
        yaw_deg = math.degrees(math.atan2(ahead_x - x, z - ahead_z)) % 360
        lines.append(f"{frame / FRAMES_PER_S:.4f},{x:.1f},{y:.1f},{z:.1f},{yaw_deg:.2f},-10")
    (DATA / "jacksboro_flight.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    elevation_m = read_array("elevation", "h", COLS * ROWS)
    write_geotiff(elevation_m)
    write_flight(elevation_m)
