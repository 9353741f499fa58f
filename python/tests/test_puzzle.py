import gzip
import io
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gavotte import Bone, Digit, Piece, load, load_all

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("name", ["small.txt", "pips.toml", "frame.toml", "soma.toml", "crews.dlx", "kenken.toml"])
def test_puzzles_and_solutions_draw_themselves(name):
    puzzle = load(EXAMPLES / name)
    solution = puzzle.solve()
    for drawn in (puzzle, solution):
        assert ElementTree.fromstring(drawn._repr_svg_()).tag.endswith("svg")
    assert "│" in str(puzzle) and str(solution).count("\n") > 0
    assert puzzle.to_svg() != solution.to_svg()
    assert list(puzzle.solutions(include=solution)) == [solution]


def test_labels_are_bones_and_pieces():
    layout, soma = load(EXAMPLES / "small.txt"), load(str(EXAMPLES / "soma.toml"))
    assert layout.solve()[0] == Bone(((0, 0), (0, 1)), (2, 0))
    assert layout.count(exclude=[Bone([[0, 1], [0, 0]], [0, 2])]) == 0
    assert (soma.title, soma.count(distinct=True)) == ("Piet Hein's Soma cube", 240)
    assert {type(label) for label in load(EXAMPLES / "frame.toml").frequencies()} == {Bone}
    corner = soma.solve()[0]
    assert soma.count(include=[Piece(corner.name, corner.cells[::-1])]) == soma.frequencies()[corner] > 0


def test_a_file_may_hold_several_puzzles():
    assert [puzzle.count() for puzzle in load_all(EXAMPLES / "day.json")] == [1, 1, 1]
    assert load(EXAMPLES / "day.json", level="hard").title == "2026-01-01, hard"
    with pytest.raises(ValueError, match="3 puzzles"):
        load(EXAMPLES / "day.json")


def test_files_are_read_as_the_command_reads_them(tmp_path):
    (path := tmp_path / "NUMBERS.DLX").write_text("1 2\r\n1 2\r\n2 1\r\n", encoding="utf-16")
    assert load(path).count() == 2
    with pytest.raises(ValueError, match="<text>: line 2, column 5: `l` is not"):
        load(io.StringIO("2 0 1 0\n1 2 l 2\n1 2 0 0\n"))
    assert load(io.StringIO("0 0\n0 1\n1 1\n"), format="grid", size=(3, 2)).count() == 3
    with pytest.warns(UserWarning, match="primary"):
        load(io.StringIO("A | x\nA\nx\n"))
    with pytest.raises(ValueError, match=r"`csv` is none of .*grid"):
        load(path, format="csv")
    with pytest.raises(FileNotFoundError):
        load(tmp_path / "missing.txt")


def test_a_covering_file_is_read_as_it_is_told():
    rail = "3 3\n1 2 1 2\n1 2 2 3\n9 3 1 2 3\n"
    assert load(io.StringIO(rail), format="orlib", cover="at-least").solve().cost == 2
    with pytest.warns(UserWarning, match="exactly once"):
        assert load(io.StringIO(rail), format="orlib").solve().cost == 9


def test_a_table_gives_its_labels_if_they_are_distinct():
    crews = "Crew,Mon,Tue,Cost\nearly,x,,1.5\nlate,,x,2\nboth,x,x,4\n"
    assert list(load(io.StringIO(crews)).solve()) == ["early", "late"]
    assert list(load(io.StringIO(crews)).solve(exclude=["late"])) == ["both"]
    assert load(io.StringIO(crews.replace("both,x,x,4", ""))).hint().move in ("early", "late")
    assert list(load(io.StringIO(crews.replace("late", "early"))).solve()) == [0, 1]
    assert load(io.StringIO(crews), format="table", cover="at-least").count() == 5


def test_a_title_stays_text():
    puzzle = load(io.StringIO('version = 1\ntitle = "<script>\\u001b"\nset = 0\nboard = "? ?"'))
    assert "<script>" in "".join(ElementTree.fromstring(puzzle.to_svg()).itertext())
    assert "\x1b" not in str(puzzle)


@pytest.mark.parametrize("name", ["sudoku.txt", "killer.toml", "small.txt", "soma.toml"])
def test_hints_lead_to_a_solution(name):
    puzzle, placed = load(EXAMPLES / name), []
    while (hint := puzzle.hint(placed)).status == "move":
        assert hint.reasons and str(hint).startswith("Puzzle 1")
        placed.append(hint.move)
    assert (hint.status, puzzle.count(include=placed)) == ("solved", 1)


def test_a_hint_takes_back_a_wrong_digit():
    sudoku = load(EXAMPLES / "tiny.txt")
    assert sudoku.solve()[:2] == [Digit((0, 0), 1), Digit((0, 1), 2)]
    assert sudoku.hint(["r1c4=4", Digit((0, 1), 3)]).take_back == (Digit((0, 1), 3),)
    assert load(io.StringIO("A B\nA\nA B\n")).hint().move == 1
    with pytest.raises(ValueError, match="r5c1 is not on the grid"):
        sudoku.hint([Digit((4, 0), 1)])


def test_packings_as_people_own_them():
    assert load(EXAMPLES / "calendar.toml", leave=["Dec", 30]).count() == 60
    assert load(EXAMPLES / "calendar.toml", leave="jan 25").count() == 216
    assert load(EXAMPLES / "pyramid.toml").hint().move.name in "ABCDEFGHIJKL"
    with pytest.raises(ValueError, match="no cell has the label `Dez`"):
        load(EXAMPLES / "calendar.toml", leave="Dez")
    most = load(EXAMPLES / "most.toml")
    best = most.solve()
    assert best.cost == 49 - 5 * len(best) == 9
    assert {type(label) for label in most.frequencies()} == {Piece}
    with pytest.warns(UserWarning, match="assemblies"):
        packed = load(io.BytesIO(gzip.compress((EXAMPLES / "screws.xmpuzzle").read_bytes())))
    assert {piece.name for piece in packed.solve()} == {"screw", "corner"}
