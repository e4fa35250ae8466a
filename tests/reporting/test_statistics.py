import csv
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from ldlbench.reporting.statistics import ALPHA, Ranking, holm, t_test, wilcoxon


def ranking_of(losses):
    rows, columns = np.shape(losses)
    return Ranking([f"d{i}" for i in range(rows)], [f"m{i}" for i in range(columns)], losses)


def test_plain_t_test_is_scipys():
    a, b = np.random.default_rng(0).normal(size=(2, 20, 10))
    assert t_test(a - b) == pytest.approx(stats.ttest_rel(a, b, axis=1).pvalue)


def test_correction_shrinks_t_by_nadeau_and_bengios_factor():
    differences = np.random.default_rng(0).normal(0.5, 1, (20, 10))
    t = stats.ttest_1samp(differences, 0, axis=1).statistic / np.sqrt(1 + 10 / 9)
    assert t_test(differences, 1 / 9) == pytest.approx(2 * stats.t.sf(abs(t), 9))


def test_differences_without_spread():
    assert t_test(np.array([[0.0] * 5, [0.25] * 5, [1e-17] * 5])).tolist() == [1, 0, 1]


def test_a_wilcoxon_p_value_does_not_depend_on_other_rows():
    clean = np.random.default_rng(0).normal(0.5, 1, 12)
    rows = np.array([clean, np.zeros(12), [0, 0, 0, *clean[3:]]])
    expected = [stats.wilcoxon(clean).pvalue, 1, stats.wilcoxon(clean[3:]).pvalue]
    assert wilcoxon(rows) == pytest.approx(expected)


def test_holm_by_hand():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@pytest.mark.parametrize("metric", ["zero-one", "error-probability"])
def test_the_papers_own_table(shared, metric):
    with (shared / "published" / "ldl-classification.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["metric"] == metric]
    means = {(row["dataset"], row["method"]): float(row["mean"]) for row in rows}
    datasets, methods = (sorted(set(names)) for names in zip(*means, strict=True))
    losses = np.array([[means[d, m] for m in methods] for d in datasets])
    ranking = Ranking(datasets, methods, losses)

    ranks = stats.rankdata(losses, axis=1).mean(axis=0)
    assert ranking.mean_ranks == pytest.approx(dict(zip(methods, ranks, strict=True)))
    assert next(iter(ranking.mean_ranks)) == "ldl-hr"
    assert ranking.friedman == pytest.approx(stats.friedmanchisquare(*losses.T).pvalue)
    assert ranking.p_value("ldl-hr", "sa-bfgs") < ALPHA


def test_pairwise_p_values_are_scipys_after_holm():
    losses = np.random.default_rng(1).normal([0, 0.5, 2], 1, (14, 3))
    pairs = list(combinations(range(3), 2))
    raw = np.array([stats.wilcoxon(losses[:, a], losses[:, b]).pvalue for a, b in pairs])
    assert [ranking_of(losses).pairwise[pair] for pair in pairs] == pytest.approx(holm(raw))


@pytest.mark.parametrize("seed", range(15))
def test_methods_share_a_group_exactly_when_they_do_not_differ(seed):
    rng = np.random.default_rng(seed)
    ranking = ranking_of(rng.normal(np.arange(9) / 2, rng.uniform(0.1, 2, 9), (16, 9)))
    for a, b in combinations(ranking.methods, 2):
        together = any(a in group and b in group for group in ranking.groups)
        assert together == (ranking.p_value(a, b) >= ALPHA)


def test_identical_methods_do_not_differ():
    ranking = ranking_of(np.ones((8, 3)))
    assert (ranking.friedman, ranking.groups) == (1, [["m0", "m1", "m2"]])


@pytest.mark.parametrize("datasets", range(3, 10))
def test_knows_when_no_difference_can_be_found(datasets):
    ranking = ranking_of(np.outer(np.arange(1, datasets + 1), [1.0, 2, 3]))
    assert ranking.can_find_a_difference == (ranking.pairwise.min() < ALPHA)
