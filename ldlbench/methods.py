"""The table of built-in methods. Reading it imports no estimator."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias

from ldlbench.arrays import Task

if TYPE_CHECKING:
    from ldlbench.estimators.base import Estimator

Grid: TypeAlias = dict[str, tuple[Any, ...]]


@dataclass(frozen=True)
class Method:
    """A row of the table.

    Tuning searches each of `stages` in full, with the winners of the earlier ones in place.
    Values run from the strongest regularisation to the weakest, and the first wins a tie.
    """

    name: str
    task: Task
    estimator: str  # module:Class, under ldlbench.estimators
    goal: str  # the metric that tuning optimises by default
    citation: str
    stages: tuple[Grid, ...] = ()
    while_tuning: dict[str, Any] = field(default_factory=dict)  # cheaper settings for inner fits
    effort: float = 1  # the rough cost of one fit, so that long folds start first
    revision: int | str = 1  # raise it when a change alters the method's results
    constant: bool = False
    tunes_itself: bool = False  # through its parameter `select_by`
    source: str = ""  # where a user's method comes from

    def load(self) -> Any:
        module, name = self.estimator.split(":")
        return getattr(import_module(f"ldlbench.estimators.{module}"), name)

    def build(self, params: dict[str, Any]) -> "Estimator":
        return self.load()(**params)

    def defaults(self) -> dict[str, Any]:
        return self.build({}).get_params()

    def takes_any_parameter(self) -> bool:
        return False


def _powers(first: int, last: int, base: int = 10, step: int = 1) -> tuple[float, ...]:
    exponents = range(first, last + 1, step) if first < last else range(first, last - 1, -step)
    return tuple(base**exponent for exponent in exponents)


_GENG = "Geng, IEEE TKDE 2016"
_LDL_HR = "Wang and Geng, IJCAI 2021"
_GLOCAL = "Zhu, Kwok and Zhou, IEEE TKDE 2018"
_BOUTELL = "Boutell, Luo, Shen and Brown, Pattern Recognition 2004"
_OURS = "ours"

_RIDGES = _powers(3, -6)
_LAMBDA1: Grid = {"lambda1": _powers(3, -5)}
_LAMBDA23: Grid = {"lambda2": _powers(-3, 0), "lambda3": _powers(0, -3)}
_KERNELS: Grid = {"kernel": ("rbf", "exponential"), "gamma": (0.5, 2)}
_KERNEL_RIDGE = _KERNELS | {"alpha": _powers(1, -2)}
_TREES: tuple[Grid, ...] = ({"min_split": (128, 64, 32, 16, 8, 2)},)
_GLOCAL_FIT: tuple[Grid, ...] = (
    {"fit_intercept": (True, False), "ridge": (1, 0.5, 0.125)},
    {"alpha": (0.25, 1, 4)},
    {"ridge": (4, 2, 1, 0.5, 0.25, 0.125)},
)
_GLOBAL: Grid = {"global_weight": (1e-3, 1, 100)}
_LOCAL: Grid = {"local_weight": (1e-5, 0.1, 10)}

# fmt: off
METHODS = (
    Method("prior", "ldl", "general.constant:MeanDistribution", "kl", "constant",
           constant=True, effort=0),
    Method("majority", "ldl", "general.constant:MajorityLabel", "zero-one", "constant",
           constant=True, effort=0),
    Method("ldl-hr", "ldl", "ldl.ldl_hr:LDLHR", "zero-one", _LDL_HR, (_LAMBDA1, _LAMBDA23)),
    Method("ldl-h", "ldl", "ldl.ldl_hr:LDLH", "zero-one", _LDL_HR, (_LAMBDA1,)),
    Method("ldl-l1", "ldl", "ldl.ldl_hr:LDLL1", "zero-one", _LDL_HR, (_LAMBDA1,)),
    Method("lr", "ldl", "ldl.lr:TopLabelLogistic", "zero-one", _LDL_HR, ({"C": _powers(-3, 5)},)),
    Method("svm", "ldl", "ldl.svm:TopLabelSVM", "zero-one", _LDL_HR, ({"C": _powers(-5, 5)},),
           while_tuning={"max_iter": 30}, effort=5),
    Method("sa-bfgs", "ldl", "ldl.sa_bfgs:SABFGS", "kl", _GENG, ({"ridge": _RIDGES},)),
    Method("sa-iis", "ldl", "ldl.sa_iis:SAIIS", "kl", "Geng, Yin and Zhou, IEEE TPAMI 2013",
           ({"max_iter": (10, 50, 200, 500)},), effort=3),
    Method("ldl-svr", "ldl", "ldl.ldl_svr:LDLSVR", "kl", "Geng and Hou, IJCAI 2015",
           ({"kernel": ("linear", "rbf"), "epsilon": (0.1, 0), "C": _powers(-1, 3)},), effort=2),
    Method("edl-lrl", "ldl", "ldl.edl_lrl:EDLLRL", "kl",
           "Jia, Zheng, Li, Zhang and Li, CVPR 2019",
           ({"lambda1": _powers(1, -7)}, {"lambda2": (0.1, 1e-2, 1e-3, 1e-7)}), effort=2),
    Method("ldl-scl", "ldl", "ldl.ldl_scl:LDLSCL", "kl",
           "Jia, Li, Zheng, Li and Huang, IEEE TKDE 2021",
           ({"lambda1": _powers(3, -5, step=2), "code_ridge": _powers(3, -5, step=2)},
            {"code_ridge": _powers(3, -5)},
            {"n_groups": (0, 5, 12)}, {"lambda3": (0.1, 1e-3)})),
    Method("ldl4c", "ldl", "ldl.ldl4c:LDL4C", "zero-one", "Wang and Geng, IJCAI 2019",
           ({"C2": _powers(3, -5)}, {"C1": _powers(-3, 2), "rho": (0.1, 0.01)})),
    Method("aa-knn", "ldl", "ldl.aa_knn:AAKNN", "kl", _GENG,
           ({"k": (64, 32, 16, 11, 9, 7, 5, 3)},)),
    Method("aa-bp", "ldl", "ldl.aa_bp:AABP", "kl", _GENG, ({"ridge": _powers(0, -3)},), effort=10),
    Method("pt-bayes", "ldl", "ldl.problem_transformation:PTBayes", "kl", _GENG,
           ({"var_smoothing": (1000, 100, 10, 1, 0.1, 1e-3, 1e-9)},), effort=0.2),
    Method("pt-svm", "ldl", "ldl.problem_transformation:PTSVM", "kl", _GENG,
           ({"C": _powers(-3, 2)},), effort=3),
    Method("ldl-lrr", "ldl", "ldl.ldl_lrr:LDLLRR", "kl",
           "Jia, Shen, Li, Lu and Zhu, IEEE TKDE 2023",
           ({"beta": _RIDGES}, {"ranking_weight": (1e-6, 1e-3, 0.1)}), effort=3),
    Method("ldl-dpa", "ldl", "ldl.ldl_dpa:LDLDPA", "kl", "Jia, Qin, Lu and Li, IEEE TNNLS 2023",
           ({"gamma": _RIDGES}, {"alpha": (1e-5, 1e-3, 0.1), "beta": (1e-3, 0.1, 10)})),
    Method("ldlm", "ldl", "ldl.ldlm:LDLM", "zero-one", "Wang and Geng, ICML 2021",
           (_LAMBDA1, _LAMBDA23)),
    Method("incom-ldl", "ldl", "ldl.incom_ldl:IncomLDL", "euclidean", "Xu and Zhou, IJCAI 2017",
           ({"ridge": _RIDGES}, {"rank_weight": _powers(2, -10, base=2, step=4)})),
    Method("ridge", "ldl", "general.ridge:LDLRidge", "kl", _OURS,
           ({"alpha": _powers(4, -6), "top_weight": (0, 1)},), effort=0.1),
    Method("kernel-ridge", "ldl", "general.kernel_ridge:LDLKernelRidge", "kl", _OURS,
           (_KERNEL_RIDGE | {"top_weight": (0, 0.1, 1)},), effort=2),
    Method("extra-trees", "ldl", "general.extra_trees:LDLExtraTrees", "kl", _OURS, _TREES,
           effort=2),
    Method("kernel-ldl-hr", "ldl", "ldl.ldl_hr:KernelLDLHR", "zero-one", _OURS,
           ({"gamma": (0.5, 2), "lambda1": _powers(1, -2)},), while_tuning={"tol": 0.1},
           effort=10),
    Method("ensemble", "ldl", "general.ensemble:LDLEnsemble", "zero-one", _OURS,
           tunes_itself=True, effort=500),

    Method("prior", "multilabel", "general.constant:LabelFrequencies", "ranking-loss", "constant",
           constant=True, effort=0),
    Method("glocal", "multilabel", "multilabel.glocal:GLOCAL", "ranking-loss", _GLOCAL,
           (*_GLOCAL_FIT, _GLOBAL, _LOCAL), while_tuning={"tol": 2e-2}),
    Method("glocal-global", "multilabel", "multilabel.glocal:GLOCALGlobal", "ranking-loss", _GLOCAL,
           (*_GLOCAL_FIT, _GLOBAL), while_tuning={"tol": 2e-2}),
    Method("glocal-local", "multilabel", "multilabel.glocal:GLOCALLocal", "ranking-loss", _GLOCAL,
           (*_GLOCAL_FIT, _LOCAL), while_tuning={"tol": 2e-2}),
    Method("ridge", "multilabel", "general.ridge:MultiLabelRidge", "ranking-loss", _OURS,
           ({"alpha": (10000, 1000, 300, 100, 30, 10, 3, 1, 0.1, 0.01)},),
           while_tuning={"tol": 1e-2}),
    Method("br-logistic", "multilabel", "multilabel.binary_relevance:BRLogistic", "ranking-loss",
           _BOUTELL, ({"C": _powers(-3, 3)},), while_tuning={"tol": 1e-2}, revision=2),
    Method("br-svm", "multilabel", "multilabel.binary_relevance:BRSVM", "ranking-loss", _BOUTELL,
           ({"C": _powers(-4, 2)},), while_tuning={"tol": 1e-2}, revision=2),
    Method("ml-knn", "multilabel", "multilabel.ml_knn:MLKNN", "ranking-loss",
           "Zhang and Zhou, Pattern Recognition 2007", ({"k": (64, 32, 16, 10, 5)},)),
    Method("lsml", "multilabel", "multilabel.lsml:LSML", "ranking-loss",
           "Huang et al., Information Sciences 2019",
           ({"fit_threshold": (True,)},
            {"fit_intercept": (True, False), "rho": _powers(9, -1, base=2, step=2)}),
           while_tuning={"max_iter": 3}, revision=2),
    Method("llsf", "multilabel", "multilabel.llsf:LLSF", "ranking-loss",
           "Huang, Li, Huang and Wu, ICDM 2015",
           ({"beta": _powers(3, -3, base=2, step=2)}, {"gamma": _powers(3, -1)},
            {"alpha": _powers(-5, 10, base=2, step=5)})),
    Method("leml", "multilabel", "multilabel.leml:LEML", "ranking-loss",
           "Yu, Jain, Kar and Dhillon, ICML 2014", ({"ridge": _powers(6, -6, base=2, step=2)},),
           while_tuning={"n_rounds": 3}, effort=2),
    Method("ecc", "multilabel", "multilabel.ecc:ECC", "ranking-loss",
           "Read, Pfahringer, Holmes and Frank, Machine Learning 2011", ({"C": _powers(-2, 1)},),
           while_tuning={"n_chains": 1}, effort=5, revision=2),
    Method("kernel-ridge", "multilabel", "general.kernel_ridge:MultiLabelKernelRidge",
           "ranking-loss", _OURS, (_KERNEL_RIDGE,)),
    Method("extra-trees", "multilabel", "general.extra_trees:MultiLabelExtraTrees", "ranking-loss",
           _OURS, _TREES, effort=2),
    Method("ensemble", "multilabel", "general.ensemble:MultiLabelEnsemble", "ranking-loss", _OURS,
           effort=100),
)
# fmt: on
