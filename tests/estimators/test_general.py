"""Our own regressors against scikit-learn and against refitting."""

import numpy as np
import pytest
from samples import hidden, sample
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.metrics import pairwise_distances
from sklearn.preprocessing import KernelCenterer

import ldlbench
from ldlbench.arrays import compact
from ldlbench.estimators.general import kernel_ridge
from ldlbench.estimators.solvers import least_squares
from ldlbench.estimators.solvers.rows import Rows

X, Y = sample("multilabel", rows=80)


@pytest.mark.parametrize(("features", "density"), [(5, 1), (300, 1), (40, 0.05)])
def test_ridge_leave_one_out_is_scikit_learns(features, density):
    X, Y = sample("multilabel", features=features, density=density)
    theirs = RidgeCV([2.0], store_cv_results=True).fit(X, Y).cv_results_[..., 0]
    ours = ldlbench.MultiLabelRidge(alpha=2).leave_one_out(Rows(compact(X), Y))
    np.testing.assert_allclose((ours - Y) ** 2, theirs, atol=1e-8)


def test_ridge_iterates_to_the_same_model_when_it_cannot_factorise(monkeypatch):
    expected = ldlbench.MultiLabelRidge().fit(X, Y).decision_function(X)
    assert ldlbench.MultiLabelRidge().leave_one_out(Rows(X, hidden(Y))) is None
    monkeypatch.setattr(least_squares, "_FACTORISE_UP_TO", 2)
    np.testing.assert_allclose(
        ldlbench.MultiLabelRidge().fit(X, Y).decision_function(X), expected, atol=1e-7
    )


@pytest.mark.parametrize("alpha", [100, 1e-4])  # iterating finishes, and gives way to factorising
def test_ridge_on_wide_sparse_data_is_exact(alpha):
    X, Y = sample("multilabel", rows=300, features=400, density=0.02)
    ours = ldlbench.MultiLabelRidge(alpha=alpha).fit(X, Y)
    np.testing.assert_allclose(ours.model_.coef, Ridge(alpha).fit(X, Y).coef_, atol=1e-6)


@pytest.mark.parametrize(("kernel", "power"), [("rbf", 2), ("exponential", 1)])
@pytest.mark.parametrize("exact_up_to", [1000, 10])
def test_kernel_ridge_and_its_leave_one_out(monkeypatch, kernel, power, exact_up_to):
    monkeypatch.setattr(kernel_ridge, "EXACT_UP_TO", exact_up_to)
    distances = pairwise_distances(X)
    K = np.exp(-0.7 * (distances / distances.mean()) ** power)

    def theirs(train):
        centre, means = KernelCenterer().fit(K[train][:, train]), Y[train].mean(axis=0)
        centred = centre.transform(K[:, train])
        model = KernelRidge(alpha=0.3, kernel="precomputed").fit(centred[train], Y[train] - means)
        return model.predict(centred) + means

    ours, rows = ldlbench.MultiLabelKernelRidge(kernel=kernel, gamma=0.7, alpha=0.3), np.arange(80)
    np.testing.assert_allclose(ours.fit(X, Y).decision_function(X), theirs(rows), atol=3e-3)
    refitted = [theirs(rows != row)[row] for row in range(5)]
    np.testing.assert_allclose(ours.leave_one_out(Rows(X, Y))[:5], refitted, atol=3e-3)


@pytest.mark.parametrize("labels", [4, 40])
def test_extra_trees_predict_as_well_as_scikit_learns(labels):
    X, Y = sample("multilabel", rows=500, labels=labels)
    theirs = ExtraTreesRegressor(min_samples_split=12, max_features=0.5, random_state=0).fit(
        X[:300], Y[:300]
    )
    ours = ldlbench.MultiLabelExtraTrees(max_features=0.5, min_split=12, min_leaf=1).fit(
        X[:300], Y[:300]
    )
    errors = [
        ((S - Y[300:]) ** 2).mean()
        for S in (ours.decision_function(X[300:]), theirs.predict(X[300:]))
    ]
    assert errors[0] < 1.1 * errors[1]


def test_out_of_bag_rows_do_not_see_their_own_labels():
    noise = np.random.default_rng(1).permutation(sample("multilabel", rows=400)[1])
    rows = Rows(sample("multilabel", rows=400)[0], noise)
    left_out = ldlbench.MultiLabelExtraTrees(min_leaf=1, min_split=2).leave_one_out(rows)
    assert all(abs(np.corrcoef(s, y)[0, 1]) < 0.2 for s, y in zip(left_out.T, noise.T, strict=True))
