#!/usr/bin/env python3
"""Races Scarp against other terrain renderers at equal accuracy.

Each renderer flies the same paths over the same square of the terrain. Its detail is varied until
two runs straddle the target for the 99th percentile of surface error, and its median frame is
interpolated there. Any other option, such as --spacing, tells Scarp how to read the terrain.
"""
import argparse
import json
import math
import shlex
import statistics
import subprocess
import sys
import tempfile
from array import array
from pathlib import Path
from typing import Callable, NamedTuple

# Every terrain is scaled to this spacing, heights included, which changes no picture.
SPACING_M = 30
SMALLEST, LARGEST = 65, 2049
FOV_DEG, TURN_DEG_PER_S, FRAMES_PER_S = 60, 10, 60


class Rules(NamedTuple):
    picture: str
    target_px: float
    frames: int
    clock: str
    peers: list[str]


RULES = {
    "software": Rules("1280x720", 2, 31, "cpu_ms", ["osgTerrain", "OGRE"]),
    "gpu": Rules("1920x1080", 1, 121, "wall_ms", ["osgTerrain", "patches"]),
}

# Each peer's program, and its DETAIL for about a given error in pixels.
PEERS: dict[str, tuple[str, Callable[[float], float]]] = {
    "osgTerrain": ("race_osg", lambda px: 3.4 / px),
    "OGRE": ("race_ogre", lambda px: 2 * px),
    "patches": ("race_patches", lambda px: 2 * px),
}


class Scene(NamedTuple):
    """A level flight. The start is in shares of the side, and the speed is for the largest side."""

    name: str
    x: float
    z: float
    yaw_deg: float
    pitch_deg: float
    speed_m_s: float
    above_m: float


SCENES = [
    Scene("low", 0.69, 0.88, 340, -12, 5, 20),
    Scene("flight", 0.88, 0.85, 295, -10, 100, 200),
    Scene("overview", 0.93, 0.93, 310, -25, 300, 3500),
]


class Figures(NamedTuple):
    cpu_ms: float
    wall_ms: float
    first_frame_ms: float
    peak_mib: float
    p99_px: float
    holes: int


class Ground(NamedTuple):
    size: int
    heights_m: "array[float]"


def run(*command: object) -> str:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
    except OSError as error:
        sys.exit(f"race: {error}")
    if done.returncode:
        sys.exit(f"race: {shlex.join(words)}\n{done.stderr.strip()[-400:] or 'failed'}")
    return done.stdout


def read_square(path: Path, cols: int, size: int, col: int, row: int) -> "array[float]":
    heights = array("f")
    with path.open("rb") as file:
        for line in range(row, row + size):
            file.seek((line * cols + col) * heights.itemsize)
            heights.fromfile(file, size)
    return heights


def cut_ground(scarp: Path, terrain: list[str], scratch: Path) -> Ground:
    """Takes the middle square, or one toward an edge if that has more data. Voids become flat."""
    info = json.loads(run(scarp, "info", "--json", *terrain))
    cols, rows = info["cols"], info["rows"]
    if min(cols, rows) < SMALLEST:
        sys.exit(f"race: the terrain is {cols} x {rows}, and needs {SMALLEST} samples a side")
    size = min(2 ** ((min(cols, rows) - 1).bit_length() - 1) + 1, LARGEST)
    whole = scratch / "whole.r32"
    run(scarp, "export", "-o", whole, *terrain)
    halves = (1, 0, 2) if info["nodata_count"] else (1,)
    squares = (
        read_square(whole, cols, size, (cols - size) * i // 2, (rows - size) * j // 2)
        for j in halves
        for i in halves
    )
    heights = min(squares, key=lambda square: sum(map(math.isnan, square)))
    whole.unlink()
    lowest = min(filter(math.isfinite, heights), default=None)
    if lowest is None:
        sys.exit(f"race: found no square of {size} samples a side with any data")
    scale = SPACING_M / statistics.geometric_mean(info["spacing_m"])
    return Ground(size, array("f", (0 if math.isnan(h) else (h - lowest) * scale for h in heights)))


def write_path(path: Path, ground: Ground, scene: Scene, frames: int) -> str:
    """Writes a flight that clears the ground under it, and returns its last pose."""
    cells = ground.size - 1
    share = cells / (LARGEST - 1)
    step = scene.speed_m_s * share / FRAMES_PER_S / SPACING_M
    col, row, yaw = scene.x * cells, scene.z * cells, scene.yaw_deg
    places = []
    for _ in range(frames):
        places.append((col, row, yaw))
        col += step * math.sin(math.radians(yaw))
        row -= step * math.cos(math.radians(yaw))
        yaw += TURN_DEG_PER_S / FRAMES_PER_S

    def height_m(col: float, row: float) -> float:
        return ground.heights_m[ground.size * clamp(row) + clamp(col)]

    def clamp(index: float) -> int:
        return min(max(round(index), 0), cells)

    near = (-1, 0, 1)
    top_m = max(height_m(c + i, r + j) for c, r, _ in places for i in near for j in near)
    y_m = top_m + max(scene.above_m * share, SCENES[0].above_m)
    poses = [
        f"{c * SPACING_M:.2f},{y_m:.2f},{r * SPACING_M:.2f},{yaw:.2f},{scene.pitch_deg}"
        for c, r, yaw in places
    ]
    lines = (f"{frame / FRAMES_PER_S:.4f},{pose}\n" for frame, pose in enumerate(poses))
    path.write_text("t,x,y,z,yaw,pitch\n" + "".join(lines))
    return poses[-1]


def at_target(fly: Callable[[float], Figures], target_px: float) -> Figures | None:
    """Returns None if the renderer does not get that accurate."""
    fine = coarse = None
    setting_px = target_px
    for _ in range(6):
        figures = fly(setting_px)
        if figures.p99_px <= target_px:
            fine, setting_px = figures, setting_px * 1.4
        else:
            coarse, setting_px = figures, setting_px / 1.4
        if fine and coarse:
            low_px = max(fine.p99_px, 0.01)
            share = math.log(target_px / low_px) / math.log(coarse.p99_px / low_px)
            return fine._replace(
                cpu_ms=fine.cpu_ms * (coarse.cpu_ms / fine.cpu_ms) ** share,
                wall_ms=fine.wall_ms * (coarse.wall_ms / fine.wall_ms) ** share,
            )
    return fine


class Race:
    def __init__(self, build: Path, scratch: Path, rules: Rules, ground: Ground, mesh: str | None):
        self.build, self.rules, self.ground, self.mesh = build, rules, ground, mesh
        self.heights = scratch / "heights.r32"
        self.path = scratch / "path.csv"
        self.depth = scratch / "depth.pfm"
        self.heights.write_bytes(ground.heights_m.tobytes())

    def command(self, renderer: str, setting_px: float) -> list[object]:
        if renderer == "Scarp":
            return [
                *(self.build / "scarp", "bench", "fly", self.heights, "--spacing", SPACING_M),
                *("--path", self.path, "--size", self.rules.picture, "--fov", FOV_DEG),
                *("--detail", 0, "--shading", "plain", "--pixel-error", setting_px),
                *("--depth", self.depth, "--json", *(["--mesh", self.mesh] if self.mesh else [])),
            ]
        program, detail = PEERS[renderer]
        return [
            *(["xvfb-run", "-a"] if renderer == "OGRE" else []),
            *(self.build / "race" / program, self.heights, self.ground.size, SPACING_M),
            *(self.path, detail(setting_px), self.depth, self.rules.picture),
        ]

    def fly(self, renderer: str, setting_px: float, last_pose: str) -> Figures:
        self.depth.unlink(missing_ok=True)
        printed = run(*self.command(renderer, setting_px))
        report = json.loads(printed[printed.index("{") :])
        measure = self.build / "race" / "race_surface_error"
        grid = f"{self.ground.size},{SPACING_M}"
        error = json.loads(run(measure, self.heights, grid, self.depth, f"{last_pose},{FOV_DEG}"))
        return Figures(
            report["cpu_ms"]["p50"],
            report["frame_ms"]["p50"],
            report["first_frame_ms"],
            report["peak_rss_mib"],
            error["p99_px"],
            error["holes"],
        )

    def run_scene(self, scene: Scene) -> float | None:
        """Prints each renderer's figures, and returns the fastest peer's time over Scarp's."""
        last_pose = write_path(self.path, self.ground, scene, self.rules.frames)
        times_ms: dict[str, float] = {}
        for renderer in ["Scarp", *self.rules.peers]:
            found = at_target(lambda px: self.fly(renderer, px, last_pose), self.rules.target_px)
            line = f"never within {self.rules.target_px} px"
            if found:
                times_ms[renderer] = getattr(found, self.rules.clock)
                line = (
                    f"{found.cpu_ms:8.2f}{found.wall_ms:9.2f}{found.holes:7}"
                    f"{found.first_frame_ms:16.0f}{found.peak_mib:6.0f}"
                )
            print(f"{scene.name:10}{renderer:12}{line}", flush=True)
        scarp_ms = times_ms.pop("Scarp", None)
        return min(times_ms.values()) / scarp_ms if scarp_ms and times_ms else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("terrain", help="any terrain that Scarp opens")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--rules", choices=RULES, help="by default, to suit the first device")
    parser.add_argument("--against", choices=PEERS, help="race this peer alone")
    parser.add_argument("--frames", type=int, help="of each flight")
    parser.add_argument("--size", metavar="WxH", help="of the picture")
    parser.add_argument("--mesh", help="passed on to Scarp")
    args, reading = parser.parse_known_args()
    if args.frames is not None and args.frames < 2:
        parser.error("--frames needs 2 or more")

    device = run(args.build / "scarp", "gpus").splitlines()[0]
    rules = RULES[args.rules or ("software" if device.endswith("software") else "gpu")]
    rules = rules._replace(
        picture=args.size or rules.picture,
        frames=args.frames or rules.frames,
        peers=[args.against] if args.against else rules.peers,
    )
    with tempfile.TemporaryDirectory() as folder:
        ground = cut_ground(args.build / "scarp", [args.terrain, *reading], Path(folder))
        race = Race(args.build, Path(folder), rules, ground, args.mesh)
        print(f"Device {device}\n{ground.size} samples a side; {rules.frames} frames at {rules.picture}\n")
        print("scene     renderer      CPU ms  wall ms  holes  first frame ms   MiB")
        ratios = [ratio for ratio in map(race.run_scene, SCENES) if ratio]
    if len(ratios) < len(SCENES):
        sys.exit("race: no ratio, as Scarp or every peer missed the target in a scene")
    print(
        f"\nScarp is {statistics.geometric_mean(ratios):.2f} times as fast as the fastest peer by "
        f"{rules.clock} at {rules.target_px} px, and {min(ratios):.2f} times in its worst scene."
    )


if __name__ == "__main__":
    main()
