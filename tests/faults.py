"""faults.py FAULT: does that to every tool, and checks that no partial result looks whole."""

import gzip
import itertools
import os
import re
import resource
import shlex
import signal
import struct
import subprocess
import sys
import zlib
from pathlib import Path

INPUTS = {
    "problem.tsb": "ts-gen tiles 142035678",
    "trace.tsb": "ts-solve --idastar --record states problem.tsb",
    "table.tsb": "ts-fft --binary trace.tsb",
    "trees.tsb": "ts-gen expr --branching 2 --depth 2",
    "table.tsv": "ts-fft --tsv trace.tsb",
    "log.tsv": "ts-view trace.tsb",
    "trees.txt": "echo 'max(0, mul(-1, min(0, -1)))'",
    "boards.txt": "echo 142035678",
}

# Each command is given its input as a last argument.
TOOLS = [
    ("ts-branch", "trace.tsb"),
    ("ts-check", "trace.tsb"),
    ("ts-count --by h-parent.h --median depth", "trace.tsb"),
    ("ts-count --by run", "table.tsv"),
    ("ts-depthcount", "trace.tsb"),
    ("ts-dhgrid", "trace.tsb"),
    ("ts-diff trace.tsb", "trace.tsb"),
    ("ts-evaltree", "trees.tsb"),
    ("ts-evaltree --trace", "trees.txt"),
    ("ts-fft", "trace.tsb"),
    ("ts-filter --depth :1", "trace.tsb"),
    ("ts-filter --iteration last", "trace.tsb"),
    ("ts-forecast", "trace.tsb"),
    ("ts-gen tiles --from", "boards.txt"),
    ("ts-import", "log.tsv"),
    ("ts-intervals", "trace.tsb"),
    ("ts-merge", "table.tsb"),
    ("ts-plot --script", "trace.tsb"),
    ("ts-progress", "trace.tsb"),
    ("ts-smooth", "table.tsb"),
    ("ts-smooth", "table.tsv"),
    ("ts-solve", "problem.tsb"),
    ("ts-stat", "trace.tsb"),
    ("ts-subtrees", "trace.tsb"),
    ("ts-subtrees --by-path", "trace.tsb"),
    ("ts-view", "trace.tsb"),
]

MAGIC_SIZE, FRAME_SIZE = 8, 24
# The tools take the bytes in turn, so that each byte goes to several.
STRIDE = 29 if os.environ.get("SANITIZED") else 5  # a sanitized program is slow to start
TURNS = itertools.count()


def records_of(stream):
    records, at = [], MAGIC_SIZE
    while at + FRAME_SIZE <= len(stream):
        end = at + FRAME_SIZE + int.from_bytes(stream[at + 12:at + 16], "little")
        records.append(stream[at:end])
        at = end
    return records


def looks_whole(output):
    if output.startswith(b"\x89"):
        return any(record[3:4] == b"E" for record in records_of(output))
    return bool(output) and not output.splitlines()[-1].startswith(b'"INCOMPLETE')


def run(command, *arguments, stdout=subprocess.PIPE, **options):
    return subprocess.run([*shlex.split(command), *arguments, "-q"], stdout=stdout,
                          stderr=subprocess.PIPE, timeout=60, **options)


def check_refusal(result, what, cause=""):
    message = result.stderr.decode()
    one_line = re.fullmatch(f"{result.args[0]}.*: .*{cause}.*\n", message)
    assert result.returncode == 2 and one_line, f"{what}: status {result.returncode}: {message}"
    assert not looks_whole(result.stdout or b""), f"{what}: the output looks whole"


def damaging(variants, cause=""):
    def fault(command, path):
        for what, stream in variants(path.read_bytes()) if path.suffix == ".tsb" else []:
            check_refusal(run(command, "-", input=stream), what, cause)
    return fault


@damaging
def cut(stream):
    for at in range(next(TURNS) % STRIDE, len(stream), STRIDE):
        yield f"cut at {at}", stream[:at]


@damaging
def changed(stream):
    for at in range(next(TURNS) % STRIDE, len(stream), STRIDE):
        yield f"byte {at}", stream[:at] + bytes([stream[at] ^ 1 << at % 8]) + stream[at + 1:]


@damaging
def shuffled(stream):
    magic, records = stream[:MAGIC_SIZE], records_of(stream)
    for i, record in enumerate(records):
        before, after = records[:i], records[i + 1:]
        yield f"record {i} dropped", b"".join([magic, *before, *after])
        yield f"record {i} repeated", b"".join([magic, *before, record, record, *after])
        if after:
            yield f"record {i} swapped", b"".join([magic, *before, after[0], record, *after[1:]])


def with_payload(record, payload, size):
    frame = record[:12] + struct.pack("<II", size, zlib.crc32(payload))
    return frame + struct.pack("<I", zlib.crc32(frame)) + payload


def with_next_version(stream):
    header, *rest = records_of(stream)
    payload = bytes([header[FRAME_SIZE] + 1]) + header[FRAME_SIZE + 1:]
    header = with_payload(header, payload, len(payload))
    yield "version", b"".join([stream[:MAGIC_SIZE], header, *rest])


def with_huge_sizes(stream):
    """Each record claims 4 GiB, and each packed one claims to unpack to 32 GiB."""
    records, packed = records_of(stream), b"\x80" * 5 + b"\x01\x02\x03\x00"
    for i, record in enumerate(records):
        before = b"".join([stream[:MAGIC_SIZE], *records[:i]])
        yield f"record {i} claims", before + with_payload(record, b"", 2**32 - 1)
        if record[3] in b"CPRTW":
            yield f"record {i} inflates", before + with_payload(record, packed, len(packed))


def huge(command, path):
    resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))
    damaging(with_huge_sizes, "larger than the format allows")(command, path)
    if path.suffix != ".tsb":
        endless = gzip.compress(b"1" * 10**6) * 2000
        check_refusal(run(command, "-", input=endless), "endless line", "(16 MiB|400 characters)")


def full_disk(command, path):
    with open("/dev/full", "wb") as full:
        check_refusal(run(command, path, stdout=full), "/dev/full", "No space left")

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))
    before = set(os.listdir())
    check_refusal(run(command, path, "-o", "out", preexec_fn=limit_files), "-o", "too large")
    assert set(os.listdir()) == before, "a file was left"


def closed_pipe(command, path):
    reader, writer = os.pipe()
    os.close(reader)
    result = run(command, path, stdout=writer, restore_signals=False)
    os.close(writer)
    assert (result.returncode, result.stderr) == (-signal.SIGPIPE, b""), result


def own_input(command, path):
    contents = path.read_bytes()
    copy = Path("copy")
    copy.write_bytes(contents)
    cause = "both input and output"
    check_refusal(run(command, copy, "-o", f"./{copy}"), "-o", cause)
    with copy.open("ab") as appended, copy.open("rb") as redirected:
        check_refusal(run(command, copy, stdout=appended), ">>", cause)
        check_refusal(run(command, "-", stdin=redirected, stdout=appended), "< >>", cause)
    assert copy.read_bytes() == contents, "the input changed"


def no_memory(command, path):
    whole, reached = run(command, path), Path("reached")
    preload = {**os.environ, "FAIL_REACHED": str(reached),
               "LD_PRELOAD": os.environ["BUILD"] + "/tests/preload/failing_malloc.so"}
    for persistence in {}, {"FAIL_REST": "1"}:
        for number in range(1, 10000):
            reached.unlink(missing_ok=True)
            result = run(command, path,
                         env={**preload, **persistence, "FAIL_ALLOCATION": str(number)})
            if (result.returncode, result.stdout) != (whole.returncode, whole.stdout):
                check_refusal(result, f"allocation {number} {persistence}", "memory")
            if not reached.exists():
                break
        assert number > 5, "no allocation was made to fail"


def unharmed(command, path):
    result = run(command, path)
    assert result.returncode == 0 and looks_whole(result.stdout), result
    # ts-explore writes nothing to standard output, so explore.bats has its faults.
    listed = {"ts-explore", *(command.split()[0] for command, _ in TOOLS)}
    assert listed == set(os.listdir(os.environ["BUILD"] + "/bin")), "a tool is not listed"


def main(fault):
    for name, command in INPUTS.items():
        subprocess.run(["bash", "-o", "pipefail", "-ec", f"{command} > {name}"], check=True)
        assert Path(name).stat().st_size, f"{command} wrote nothing"
    # A refusal shows nothing unless the tool takes the same input when it is unharmed.
    for command, name in TOOLS:
        unharmed(command, Path(name))
    failures = 0
    for command, name in TOOLS:
        try:
            fault(command, Path(name))
        except AssertionError as error:
            print(f"{command} {name}: {error}")
            failures += 1
    return min(failures, 1)


if __name__ == "__main__":
    FAULTS = [unharmed, huge, full_disk, closed_pipe, own_input, no_memory]
    sys.exit(main({"cut": cut, "changed": changed, "shuffled": shuffled,
                   "newer": damaging(with_next_version, "too new"),
                   **{fault.__name__: fault for fault in FAULTS}}[sys.argv[1]]))
