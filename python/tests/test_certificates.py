import os
import shutil
import subprocess

import pytest

import gavotte

VERIPB = os.environ.get("VERIPB") or shutil.which("veripb")


def pairs():
    problem = gavotte.Problem()
    for option in ("AB", "BC", "AC", "A"):
        problem.add(list(option), label=option)
    return problem


def test_only_a_problem_without_a_solution_gets_a_certificate(tmp_path):
    proof = tmp_path / "proof.pbp"
    assert not pairs().certify(proof) and not list(tmp_path.iterdir())
    assert pairs().certify(proof, exclude=["A"])
    assert proof.read_text().endswith("end pseudo-Boolean proof;\n")


@pytest.mark.skipif(not VERIPB, reason="VeriPB is not installed")
def test_veripb_accepts_it(tmp_path):
    formula, proof = tmp_path / "formula.opb", tmp_path / "proof.pbp"
    assert pairs().certify(str(proof), include=["AB"])
    formula.write_text(pairs().to_opb(include=["AB"]))
    assert "VERIFIED UNSATISFIABLE" in subprocess.check_output([str(VERIPB), formula, proof], text=True)


def test_another_file_is_not_replaced(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    with pytest.raises(OSError, match="is not a certificate"):
        pairs().certify(notes, exclude=["A"])
    assert notes.read_text() == "mine"
