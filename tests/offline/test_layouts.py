"""Each offset that a walker uses is the one in the runtime's own headers, or for Go its debug information."""

import re

import pytest
from harness import ROOT, run
from languages import DEBIAN_GO, DEBIAN_PYTHON, NEW_GO, go_program, python


def check(folder, name, *flags):
    # Ruby's header defines much of the interpreter, which these flags leave out.
    flags = ["-w", "-O1", "-fwhole-program", f"-I{ROOT}/src", *flags]
    run("gcc", *flags, "-o", folder / "check", "-x", "c", ROOT / f"tests/layouts/check_{name}.h")
    done = run(folder / "check", status=None)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("version", [DEBIAN_PYTHON, "3.12", "3.13"])
def test_python(tmp_path, version):
    folder = run(
        python(version), "-c", "import sysconfig; print(sysconfig.get_path('include'))"
    ).stdout.strip()
    check(tmp_path, "python", f"-I{folder}", f"-I{folder}/internal")


def test_perl(tmp_path):
    check(tmp_path, "perl", *run("/usr/bin/perl", "-MExtUtils::Embed", "-e", "ccopts").stdout.split())


def test_php(tmp_path):
    check(tmp_path, "php", "-D_GNU_SOURCE", *run("/usr/bin/php-config", "--includes").stdout.split())


def test_ruby(tmp_path):
    check(
        tmp_path, "ruby", "-I" + run("/usr/bin/ruby", "-e", "print RbConfig::CONFIG['rubyarchhdrdir']").stdout
    )


@pytest.mark.parametrize("version", [DEBIAN_GO, NEW_GO])
def test_go(tmp_path, version):
    entries = run("readelf", "--debug-dump=info", "--dwarf-depth=3", go_program(version)).stdout.split(
        "\n <1><"
    )
    name = r"DW_AT_name +: (\S+)\n"
    structures = {
        re.search(name, entry)[1]: dict(re.findall(name + r".*DW_AT_data_member_location: (\d+)", entry))
        for entry in entries
        if "(DW_TAG_structure_type)" in entry and re.search(name, entry)
    }
    members = ["g.m", "g.labels", "m.g0", "m.curg"]
    flags = [f"-D{m.upper().replace('.', '_')}={structures['runtime.' + m[0]][m[2:]]}" for m in members]
    flags += [f"-DLABELS_ARE_MAP={int('runtime/pprof.labelMap' not in structures)}"]
    check(tmp_path, "go", f"-DGO_MINOR={version.split('.')[1]}", *flags)
