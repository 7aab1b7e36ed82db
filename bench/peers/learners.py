"""scikit-learn, SciPy and scikit-fuzzy."""
import statistics

import numpy
import skfuzzy
from scipy.optimize import differential_evolution
from sklearn.ensemble import RandomForestClassifier
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

from timing import timed


def forest(folder, width, trees, repeats):
    def read(part):
        return numpy.fromfile(f"{folder}/{part}.x", "float32").reshape(-1, width), numpy.fromfile(f"{folder}/{part}.y", "uint8")

    (x, y), (unseen, truth) = read("train"), read("test")
    train_ms, model = timed(lambda: RandomForestClassifier(trees, n_jobs=1, random_state=1).fit(x, y), repeats)
    predict_ms, shares = timed(lambda: model.predict_proba(unseen), 5)
    return {"trainMs": train_ms, "predictMs": predict_ms, "accuracy": (shares.argmax(1) == truth).mean()}


def optimise(problems):
    """A Gaussian process with a length scale for each setting, searched by vectorised differential evolution."""
    def solve(x, y):
        kernel = ConstantKernel() * Matern(numpy.ones(x.shape[1]), nu=2.5) + WhiteKernel(0.01)
        process = GaussianProcessRegressor(kernel, normalize_y=True).fit(x, y)
        bounds = list(zip(x.min(0), x.max(0)))
        predict = lambda points: process.predict(points.reshape(len(bounds), -1).T)
        return differential_evolution(predict, bounds, vectorized=True, updating="deferred", seed=1).x.tolist()

    runs = [timed(lambda: solve(numpy.array(each["x"]), numpy.array(each["y"])), 1) for each in problems]
    return {"ms": statistics.median(ms for ms, _ in runs), "answers": [answer for _, answer in runs]}


def clusters(file, width):
    rows = numpy.fromfile(file).reshape(-1, width).T.copy()
    # Its tolerance is on the norm of all memberships, so that of one row is scaled up to match.
    ms, result = timed(lambda: skfuzzy.cmeans(rows, 3, 2, 1e-6 * rows.shape[1] ** 0.5, 100, seed=1), 3)
    return {"ms": ms, "centres": result[0].tolist()}
