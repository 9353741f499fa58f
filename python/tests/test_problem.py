import copy
import io
import itertools
import pickle
import random
from collections import Counter
from decimal import Decimal

import pytest

from gavotte import Problem, load


def random_problem(dice):
    """With its solutions by brute force, as sets of labels, and their costs."""
    problem, options, times = Problem(), {}, {item: sorted(dice.choices(range(3), k=2)) for item in "abc"}
    for label in ((name, "option") for name in range(dice.randrange(3, 9))):
        items, colors = dice.sample("abcs", dice.randint(0, 2)), dice.choice([{}, {"x": 1}, {"x": "1"}])
        options[label] = items, colors, dice.randint(-2, 3), dice.randint(-5, 9)
        problem.add(items, label=label, colors=colors, amounts={"a": options[label][2]}, cost=options[label][3])
    for item, bounds in times.items():
        problem.primary(item, times=bounds)
    problem.secondary("s")
    problem.sum("a", total=(1, None))
    solutions = {}
    for chosen in itertools.chain(*(itertools.combinations(options, size) for size in range(1, 9))):
        items, colors, amounts, costs = zip(*map(options.get, chosen), strict=True)
        uses = Counter(itertools.chain(*items))
        is_covered = all(low <= uses[item] <= high for item, (low, high) in times.items())
        if is_covered and uses["s"] < 2 and len({own["x"] for own in colors if own}) < 2 and sum(amounts) >= 1:
            solutions[frozenset(chosen)] = sum(costs)
    return problem, list(options), solutions


def test_every_question_matches_brute_force():
    dice, solvable = random.Random(2), 0
    for _ in range(150):
        problem, labels, wanted = random_problem(dice)
        found, first = list(problem.solutions()), problem.solve()
        assert {frozenset(solution): solution.cost for solution in found} == wanted
        assert [solution.cost for solution in found] == sorted(wanted.values())
        assert (first and first.cost) == min(wanted.values(), default=None)
        assert problem.count() == len(wanted) == load(io.StringIO(problem.to_dlx()), format="dlx").count()
        assert problem.frequencies() == {label: sum(label in own for own in wanted) for label in labels}
        assert [frozenset(draw) in wanted for draw in problem.sample(3)] == [True] * (3 * bool(wanted))
        kept = sum(labels[0] in own and labels[1] not in own for own in wanted)
        assert problem.count(include=[labels[0]], exclude=iter([labels[1]])) == kept
        solvable += bool(wanted)
    assert solvable > 40


def test_counts_have_any_size():
    problem = Problem([[item] for item in range(15_000)] * 2)
    assert problem.count() == 2**15_000
    assert "exact=<about 2.818e+4515>" in repr(problem.estimate(time_limit=100))


def test_classes_samples_and_estimates():
    matchings = Problem({pair: pair for pair in itertools.combinations(range(6), 2)})
    assert (matchings.count(), matchings.count(distinct=True)) == (15, 1)
    assert len(list(matchings.solutions(distinct=True))) == 1
    assert [len(list(matchings.solutions(limit))) for limit in (0, 4, 99)] == [0, 4, 15]
    assert matchings.sample(20, seed=1) == matchings.sample(20, seed=1) != matchings.sample(20, seed=2)
    assert matchings.sample(20) != matchings.sample(20)
    assert len(set(matchings.sample(500, seed=0))) == 15
    estimate = matchings.estimate()
    assert (estimate.exact, estimate.solutions) == (15, 15)


def test_a_proof_is_in_the_users_own_items():
    options = [[("pigeon", pigeon), hole] for pigeon in range(31) for hole in range(30)]
    problem = Problem(options)
    problem.secondary(*range(30))
    weights = (proof := problem.prove()).items
    assert proof.modulus == 0 and all(sum(weights.get(item, 0) for item in option) >= 0 for option in options)
    assert sum(max(weight, 0) if isinstance(item, int) else weight for item, weight in weights.items()) < 0
    assert "pigeon" in problem.explain()
    assert Problem([["a"]]).prove() is None


def test_options_of_secondary_items_alone_are_used():
    exchange = Problem()
    exchange.secondary(*"ABCDE")
    for cycle in "AB", "BCD", "DE":
        exchange.add(list(cycle), label=cycle, cost=-len(cycle))
    assert (exchange.solve().options, exchange.solve().cost) == ([0, 2], -4)
    assert (exchange.count(), exchange.count(distinct=True)) == (5, 4)
    assert len(set(exchange.sample(200, seed=1))) == 5
    exchange.add([], colors={"A": "red"}, label="alone", cost=-3)
    assert list(exchange.solve()) == ["BCD", "alone"]
    assert "0:1|E 0:1|option_4 | A" in exchange.to_dlx()


def test_a_proof_counts_options_without_a_primary_item():
    def pairing(people, wanted):
        problem, pairs = Problem(), list(itertools.combinations(range(people), 2))
        problem.secondary(*range(people))
        problem.sum("pairs", total=(wanted, None))
        for pair in pairs:
            problem.add(pair, amounts={"pairs": 1})
        return problem, pairs

    assert pairing(6, 3)[0].prove() is None
    for people, wanted in (7, 4), (2, 2):
        problem, pairs = pairing(people, wanted)
        proof = problem.prove()
        assert proof.modulus == 0 and all(isinstance(item, int) for item in proof.items)
        least = sum(min(0, sum(proof.items.get(one, 0) for one in pair) + proof.sums["pairs"]) for pair in pairs)
        most = sum(max(0, weight) for weight in proof.items.values()) + proof.sums["pairs"] * wanted
        assert proof.sums["pairs"] < 0 and least > most
    bare = Problem()
    bare.sum("total", total=4)
    for _ in range(3):
        bare.add([], amounts={"total": 1})
    assert bare.prove().items == {} and bare.prove().sums["total"] < 0


def test_a_problem_may_grow_between_questions_and_be_pickled():
    problem = Problem([["a"], ["a"]])
    running = problem.solutions()
    assert (problem.count(), problem.add(["a"]), problem.count(), len(list(running))) == (2, 2, 3, 2)
    copy.copy(problem).add(["a"])
    assert pickle.loads(pickle.dumps(problem)).count() == 3
    assert pickle.loads(pickle.dumps(problem.solve(include=[2]))).options == [2]
    assert Problem().solve()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda problem: problem.add(["b", "b"], label="twice"), r"option 1 \('twice'\): .*'b' twice"),
        (lambda problem: problem.add("bc"), "option 1: .*put them in a list"),
        (lambda problem: problem.add({"b": None, "x": "red"}), "option 1: .*`colors`"),
        (lambda problem: problem.add(["b"], label="first"), "option 0 has that label too"),
        (lambda problem: problem.add(["b"], label=[]), "option 1 .*unhashable"),
        (lambda problem: problem.add(["b"], cost="1.5"), "option 1: the cost must be an int, a float"),
        (lambda problem: problem.add(["b"], cost=float("nan")), "option 1: the cost must be"),
        (lambda problem: [problem.add(["b"], cost=cost) for cost in (0.1 + 0.2, 1)], "option 2: .*round to fewer"),
        (lambda problem: problem.sum("s", total=(0.5, 0.25)), "smaller bound first"),
        (lambda problem: problem.add(["b"], cost=10**30), "option 1: the cost"),
        (lambda problem: [problem.add(["b"], cost=10**17) for _ in "12"], "option 2: .*limit"),
        (lambda problem: problem.add(["b"], amounts={"hours": 1}), "option 1: 'hours' is no sum"),
        (lambda problem: (problem.sum("s", total=0), problem.add(["s"])), "option 1: 's' belongs in `amounts`"),
        (lambda problem: (problem.secondary("x"), problem.add(["x:red"])), "option 1: 'x:red' belongs in `colors`"),
        (lambda problem: problem.add(["b"], colors=["x"]), "option 1: "),
        (lambda problem: problem.primary("b", times=(2, 1)), "times must be a whole number from 2"),
        (lambda problem: problem.primary("b", times=-1), "times must be a whole number from 0"),
        (lambda problem: problem.primary("b", times=(1, 2, 3)), "nor a pair"),
        (lambda problem: problem.primary(["b", "c"]), r"put a \*"),
        (lambda problem: problem.secondary(item for item in "bc"), r"put a \*"),
        (lambda problem: (problem.primary("b"), problem.secondary("b")), "already declared"),
        (lambda problem: problem.count(include=["second"]), "no option has the label 'second'"),
        (lambda problem: problem.count(include="first"), "lists of labels"),
        (lambda problem: problem.sample(-1), "draws"),
    ],
)
def test_mistakes_are_named(mistake, message):
    problem = Problem({"first": ["a"]})
    with pytest.raises(ValueError, match=message):
        mistake(problem)
        problem.count()


def test_decimals_are_exact():
    problem = Problem()
    problem.sum("hours", total=0.3)
    problem.add(["a"], amounts={"hours": 0.1}, cost=12.0)
    problem.add(["b"], amounts={"hours": Decimal("0.20")}, cost=Decimal("1E-7"))
    problem.add(["b"], amounts={"hours": 0.25})
    assert problem.to_dlx() == "a b | | 0.3|hours\na hours:0.1 |12\nb hours:0.2 |0.0000001\nb hours:0.25 |0\n"
    assert (problem.count(), problem.solve().options) == (1, [0, 1])


def test_an_unknown_setting_is_refused():
    with pytest.raises(TypeError, match="timeout"):
        Problem().count(timeout=1)


def test_a_proof_weighs_amounts_as_they_were_given():
    problem, hours = Problem(), [0.25, 0.5]
    problem.sum("hours", total=(3.5, 9))
    for day in range(6):
        for amount in hours:
            problem.add([day], amounts={"hours": amount})
    proof = problem.prove()
    on_hours = proof.sums["hours"]
    least = sum(min(0, proof.items.get(day, 0) + on_hours * amount) for day in range(6) for amount in hours)
    assert proof.modulus == 0
    assert least > sum(proof.items.values()) + max(on_hours * 3.5, on_hours * 9)


def test_each_class_has_its_size():
    problem = Problem()
    for things in ["a", "b", "c", "ab", "ac", "bc", "abc"]:
        problem.add(list(things))
    assert sorted(solution.orbit for solution in problem.solutions(distinct=True)) == [1, 1, 3]
    assert problem.solve().orbit is None
