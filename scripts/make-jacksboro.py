#!/usr/bin/env python3
"""Makes data/jacksboro.tif with a flight and a hike. Needs python-matplotlib-data and gdal-bin."""

import heapq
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
NORTH_WEST_DEG = (36.7325, -84.41333333)
Cell = tuple[int, int]  # A row and a column.
HIKE: list[Cell] = [(232, 232), (211, 206), (200, 169), (176, 176)]  # Where it goes.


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


def easiest_way(heights_m: tuple[float, ...], start: Cell, end: Cell) -> list[Cell]:
    """Dijkstra's search over the samples, where a step costs more the steeper it is."""
    ways, seen = [(0.0, [start])], set()
    while True:
        cost, way = heapq.heappop(ways)
        row, col = way[-1]
        if way[-1] == end:
            return way
        if way[-1] in seen:
            continue
        seen.add(way[-1])
        for r, c in ((row + i, col + j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j):
            if 0 <= r < ROWS and 0 <= c < COLS:
                run_m = math.hypot((r - row) * SPACING_Z_M, (c - col) * SPACING_X_M)
                slope = (heights_m[r * COLS + c] - heights_m[row * COLS + col]) / run_m
                heapq.heappush(ways, (cost + run_m * (1 + 30 * slope**2), [*way, (r, c)]))


def write_hike(heights_m: tuple[float, ...]) -> None:
    def place(row: int, col: int) -> str:
        return f'lat="{NORTH_WEST_DEG[0] - row * STEP_DEG:.5f}" lon="{NORTH_WEST_DEG[1] + col * STEP_DEG:.5f}"'

    lines = ['<gpx version="1.1" creator="Scarp" xmlns="http://www.topografix.com/GPX/1/1">']
    lines.append(f"<wpt {place(*HIKE[0])}><name>Start</name></wpt>")
    reach = 12
    for row in range(reach, ROWS - reach):
        for col in range(reach, COLS - reach):
            top_m = heights_m[row * COLS + col]
            near = (r * COLS + c for r in range(row - reach, row + reach) for c in range(col - reach, col + reach))
            if top_m > 700 and all(heights_m[i] < top_m or i == row * COLS + col for i in near):
                lines.append(f"<wpt {place(row, col)}><name>Point {top_m:.0f}</name></wpt>")
    way = HIKE[:1]
    for end in HIKE[1:]:
        way += easiest_way(heights_m, way[-1], end)[1:]
    lines += ["<trk><trkseg>", *(f"<trkpt {place(*at)}/>" for at in way), "</trkseg></trk></gpx>"]
    (DATA / "jacksboro_hike.gpx").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    elevation_m = read_array("elevation", "h", COLS * ROWS)
    write_geotiff(elevation_m)
    write_flight(elevation_m)
    write_hike(elevation_m)
