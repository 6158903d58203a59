"""Opens the TextGrids of `mlf convert` with praatio, an independent reader of Praat's format.

Usage: praat.py MLF_COMMAND [REAL_LABEL_FILE...]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path, PurePosixPath

from praatio import textgrid

Intervals = list[tuple[float, float, str]]

SAMPLE = r"""#!MLF!#
"*/one.lab"
100000 300000 a -1 J\303\224C
300000 300000 sp
299999 500000 'say "b"'
700000 800000 7 -2 W 1 TOP
.
"""
SAMPLE_TIERS: list[Intervals] = [
    [(0, 0.01, ""), (0.01, 0.03, "a"), (0.03, 0.05, 'say "b"'), (0.05, 0.07, ""), (0.07, 0.08, "7")],
    [(0, 0.01, ""), (0.01, 0.05, "JÔC"), (0.05, 0.07, ""), (0.07, 0.08, "W")],
    [(0, 0.07, ""), (0.07, 0.08, "TOP")],
]


def convert(mlf: str, source: Path, *flags: str) -> bytes:
    command = [mlf, "convert", str(source), *flags]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def tiers(path: Path) -> list[Intervals]:
    grid = textgrid.openTextgrid(str(path), includeEmptyIntervals=True, reportingMode="error")
    grid.validate(reportingMode="error")
    return [[(start, end, text) for start, end, text in tier.entries] for tier in grid.tiers]


def check_sample(mlf: str, folder: Path) -> None:
    source = folder / "sample.mlf"
    source.write_text(SAMPLE, encoding="utf-8")
    convert(mlf, source, "--to", "textgrid", "-o", str(folder))
    found = tiers(folder / "one.TextGrid")
    assert found == SAMPLE_TIERS, found


def check_real(mlf: str, source: Path, folder: Path) -> None:
    """Each grid's first tier must hold the lasting labels of its entry."""
    convert(mlf, source, "--to", "textgrid", "-o", str(folder))
    entries = [json.loads(line) for line in convert(mlf, source, "--to", "jsonl").splitlines()]
    for entry in entries:
        labels = entry["alternatives"][0]
        expected = [(x["end"] / 1e7, x["name"]) for x in labels if x["end"] > x["start"]]
        first = tiers(folder / f"{PurePosixPath(entry['pattern']).stem}.TextGrid")[0]
        assert [(end, text) for _, end, text in first if text] == expected, entry["pattern"]
    print(f"{source.name}: {len(entries)} TextGrids read back")


def main() -> None:
    mlf, *real_files = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        check_sample(mlf, Path(folder))
        for source in real_files:
            check_real(mlf, Path(source), Path(folder))
    print("praatio agrees")


if __name__ == "__main__":
    main()
