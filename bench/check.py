"""Is each picture right? Checks a binary against a suite's references and closed forms."""

import fnmatch
import shlex
import sys
from pathlib import Path

import binary
from peer import read_picture
from pictures import judge_blocks, judge_mean
from suite import Entry, Failure, argument_parser, read_entries


def check_refusal(etendue: Path, entry: Entry, flags: list[str]) -> str:
    try:
        binary.render(etendue, entry.scene, flags, timeout=5)
    except Failure as failure:
        if str(failure).startswith("exit 1:") and entry.error in str(failure):
            return "refused"
        raise Failure(f"expected exit 1 naming {entry.error!r}, got {failure}") from None
    raise Failure("accepted")


def check(etendue: Path, entry: Entry, flags: list[str]) -> str:
    if entry.error:
        return check_refusal(etendue, entry, flags)
    if entry.reference:
        reference = read_picture(entry.folder / entry.reference)
        ours = binary.render(etendue, entry.scene, flags + binary.flags_to_match(reference))
        return judge_blocks(ours.picture, reference, entry)
    if entry.same_as:
        flags = [*flags, "--size", "200x200"]
        clean = binary.render(etendue, entry.folder / entry.same_as, flags)
        if not clean.stats["triangles"] or not clean.picture.std(axis=(0, 1)).any():
            raise Failure("the clean file gives a blank picture")
        return judge_blocks(binary.render(etendue, entry.scene, flags).picture, clean.picture, entry)
    return judge_mean(binary.render(etendue, entry.scene, flags).picture, entry)


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--runs", default="*", help="only the runs that match, as in path or 'bdpt*'")
    parser.add_argument("--without", action="append", default=[], metavar="NEED", help="skip entries that need this")
    options = parser.parse_intermixed_args()
    passed = failed = 0
    for entry in read_entries(options.suite, options.names):
        if entry.needs in options.without:
            continue
        for run in fnmatch.filter(entry.runs, options.runs):
            flags = ["--spp", str(entry.spp), "--device", options.device, "--integrator", *shlex.split(run)]
            try:
                print(f"ok    {entry.name} [{run}]: {check(options.etendue, entry, flags + options.flags)}", flush=True)
                passed += 1
            except Failure as failure:
                print(f"FAIL  {entry.name} [{run}]: {failure}", flush=True)
                failed += 1
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
