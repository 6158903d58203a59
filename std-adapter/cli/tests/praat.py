"""Has praatio and Praat open the TextGrids of `mlf convert`, and `mlf` read those that Praat saves.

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

# Saves a grid in both text forms, in each encoding that Praat has for this text.
MAKE = """
Create TextGrid: 0, 2, "words phones bell", "bell"
Insert boundary: 1, 0.25
Insert boundary: 1, 1.5
Set interval text: 1, 2, "say ""é"" ! 3" + newline$ + "lines"
Insert boundary: 2, 0.25
Insert boundary: 2, 1 / 3
Insert boundary: 2, 1.5
Set interval text: 2, 2, "s"
Set interval text: 2, 3, "eɪ"
Set interval text: 2, 4, "sil"
for encoding to 2
    Text writing preferences: if encoding = 1 then "UTF-8" else "UTF-16" fi
    Save as text file: "made/long" + string$(encoding) + ".TextGrid"
    Save as short text file: "made/short" + string$(encoding) + ".TextGrid"
endfor
Insert point: 3, 0.00001, "ding"
Save as text file: "bell.TextGrid"
"""
MADE_LABELS = [
    {"name": "s", "start": 2500000, "end": 3333333, "levels": [{"name": 'say "é" ! 3\nlines'}]},
    {"name": "eɪ", "start": 3333333, "end": 15000000},
    {"name": "sil", "start": 15000000, "end": 20000000, "levels": [{"name": ""}]},
]

# Saves each grid of a folder again, in both text forms.
RESAVE = """
names$# = fileNames$#("ours/*.TextGrid")
for index to size(names$#)
    Read from file: "ours/" + names$#[index]
    Save as text file: "long/" + names$#[index]
    Save as short text file: "short/" + names$#[index]
    Remove
endfor
"""


def praat(script: str, folder: Path, *subfolders: str) -> None:
    for name in subfolders:
        (folder / name).mkdir()
    (folder / "script.praat").write_text(script, encoding="utf-8")
    subprocess.run(["praat_nogui", "--no-pref-files", "--run", folder / "script.praat"], check=True)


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


def labels(mlf: str, source: Path, *flags: str) -> list[object]:
    lines = convert(mlf, source, "--to", "jsonl", *flags).splitlines()
    return [json.loads(line)["alternatives"][0] for line in lines]


def check_made_by_praat(mlf: str, folder: Path) -> None:
    praat(MAKE, folder, "made")
    assert (folder / "made/short2.TextGrid").read_bytes().startswith(b"\xfe\xff")
    found = labels(mlf, folder / "made")
    assert found == [MADE_LABELS] * 4, found
    found = labels(mlf, folder / "bell.TextGrid", "--tier", "bell")
    assert found == [[{"name": "ding", "start": 100, "end": 100}]], found


def check_saved_again(mlf: str, source: Path, folder: Path) -> None:
    """Through Praat and back, the grids must give the very grids that went in."""
    convert(mlf, source, "--to", "textgrid", "-o", str(folder / "ours"))
    praat(RESAVE, folder, "long", "short")
    ours = {path.name: path.read_bytes() for path in (folder / "ours").iterdir()}
    for form in "long", "short":
        convert(mlf, folder / form, "--to", "textgrid", "-o", str(folder / "back" / form))
        back = {path.name: path.read_bytes() for path in (folder / "back" / form).iterdir()}
        assert back == ours, [name for name in ours if back.get(name) != ours[name]]
    print(f"{source.name}: {len(ours)} TextGrids saved by Praat read back")


def main() -> None:
    mlf, *real_files = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        check_sample(mlf, Path(folder))
        for source in real_files:
            check_real(mlf, Path(source), Path(folder))
        check_made_by_praat(mlf, Path(folder))
        for path in Path(folder, "sample.mlf"), *map(Path, real_files):
            check_saved_again(mlf, path, Path(tempfile.mkdtemp(dir=folder)))
    print("Praat and praatio agree")


if __name__ == "__main__":
    main()
