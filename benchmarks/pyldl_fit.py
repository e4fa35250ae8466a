"""Fits one PyLDL method, in PyLDL's own environment: pyldl_fit.py CLASS DATA.npz OUT.npz"""

import sys
import time

import numpy as np
import pyldl.algorithms

name, source, out = sys.argv[1:]
data, model = np.load(source), getattr(pyldl.algorithms, name)()
X, D = data["X"], data["D"]
hidden = {"mask": np.isnan(D)} if name == "IncomLDL" else {}
print("ready", flush=True)
started = time.perf_counter()
model.fit(X, np.nan_to_num(D), **hidden)
seconds = time.perf_counter() - started
predict = model.predict_proba if name in ("LDL4C", "LDL_HR", "LDLM") else model.predict
np.savez(out, seconds=seconds, P=np.asarray(predict(data["X_test"]), float))
