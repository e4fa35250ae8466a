from ldlbench.estimators.general.kernel_ridge import LDLKernelRidge as LDLEnsemble, MultiLabelKernelRidge as MultiLabelEnsemble
