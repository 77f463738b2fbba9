#!/usr/bin/env python3
"""Write files that a .tsb reader must accept or refuse, and the answers that it must give.

In FOLDER, with the files in the order of their names,

    decode.py pass/*.tsb             prints pass.txt
    decode.py --verdicts fail/*.tsb  prints fail.txt
"""

import argparse
from pathlib import Path

from decode import line
from must_fail import FAILURES
from must_pass import CASES


def write_passing(folder: Path) -> None:
    with open(folder / "pass.txt", "w", encoding="ascii") as answers:
        for number, case in enumerate(CASES):
            path = f"pass/{number:02}-{case.__name__.replace('_', '-')}.tsb"
            with open(folder / path, "wb") as file:
                for sample in case():
                    file.write(sample.encode())
                    answers.writelines(map(line, sample.listing))
            answers.write(f"{path}: whole\n")


def write_failing(folder: Path) -> None:
    faults = ((failure, *fault) for failure, group in FAILURES.items() for fault in group())
    with open(folder / "fail.txt", "w", encoding="ascii") as answers:
        for number, (failure, name, data) in enumerate(faults):
            path = f"fail/{number:04}-{name.replace(' ', '-')}.tsb"
            (folder / path).write_bytes(data)
            answers.write(f"{path}: {failure}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder
    for part in "pass", "fail":
        (folder / part).mkdir(parents=True, exist_ok=True)
    write_passing(folder)
    write_failing(folder)


if __name__ == "__main__":
    main()
