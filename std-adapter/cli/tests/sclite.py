"""Has NIST's sclite score the CTM of `mlf convert`.

Usage: sclite.py MLF_COMMAND [REAL_LABEL_FILE...]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

# Neither the keys nor the labels of `b` are in order.
RECOGNISED = """#!MLF!#
"*/b.rec"
10000000 20000000 two
0 10000000 one
.
"*/a.rec"
0 5000000 yes
5000000 9000000 um
9000000 15000000 now
.
"""
REFERENCE = "a 1 a 0.0 2.0 yes no\nb 1 b 0.0 3.0 one two three\n"


def score(mlf: str, source: Path, reference: str, folder: Path) -> list[int]:
    """The words of the reference, then hits, substitutions, deletions and insertions."""
    ctm, stm = folder / "recognised.ctm", folder / "reference.stm"
    subprocess.run([mlf, "convert", source, "--to", "ctm", "--key", "base", "-o", ctm], check=True)
    stm.write_text(reference, encoding="utf-8")
    command = ["sctk", "sclite", "-r", str(stm), "stm", "-h", str(ctm), "ctm", "-o", "rsum", "stdout"]
    table = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    [row] = [line for line in table.splitlines() if line.split()[1:2] == ["Sum"]]
    return [int(cell) for cell in row.replace("|", " ").split()[2:7]]


def check_real(mlf: str, source: Path, folder: Path) -> None:
    """Against a reference that has the same names, each must be a hit."""
    lines = subprocess.check_output([mlf, "convert", source, "--to", "jsonl"]).splitlines()
    names = {
        Path(entry["pattern"]).stem: [label["name"] for label in entry["alternatives"][0]]
        for entry in map(json.loads, lines)
    }
    reference = "".join(f"{key} 1 s 0 999 <o> {' '.join(names[key])}\n" for key in sorted(names))
    # To sclite, `@` is the absence of a word.
    count = sum(name != "@" for labels in names.values() for name in labels)
    found = score(mlf, source, reference, folder)
    assert found == [count, count, 0, 0, 0], found
    print(f"{source.name}: sclite finds all {count} labels")


def main() -> None:
    mlf, *real_files = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "sample.mlf")
        source.write_text(RECOGNISED, encoding="utf-8")
        found = score(mlf, source, REFERENCE, Path(folder))
        assert found == [5, 3, 1, 1, 1], found
        # Full-context labels hold what sclite takes for syntax.
        for name in filter(lambda name: name.endswith(".mlf"), real_files):
            check_real(mlf, Path(name), Path(folder))
    print("sclite agrees")


if __name__ == "__main__":
    main()
