"""What `auto` saves its user: reading a case, cross-validating the usual methods on it, and fitting the best."""
import collections
import io
import pathlib

import numpy
import pandas
import skfuzzy
import torch
from lightgbm import LGBMClassifier, LGBMRegressor
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy import stats
from sklearn import ensemble, gaussian_process, linear_model, neural_network, svm
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.dummy import DummyRegressor
from sklearn.gaussian_process import kernels
from sklearn.metrics import silhouette_score
from sklearn.model_selection import GroupKFold, KFold, cross_val_score
from sklearn.multioutput import MultiOutputRegressor
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler, minmax_scale

from networks import dense, regress
from patches import mobilenet, patches_of, pixels, searcher
from timing import timed

FOLDS = 5
THREADS = torch.get_num_threads()
scaled = lambda *steps: make_pipeline(StandardScaler(), *steps)


class PaperNetwork(BaseEstimator):
    """With the steps that the node's own `paper` takes."""

    def fit(self, x, y):
        x, y = (torch.tensor(each, dtype=torch.float32) for each in (x, y))
        self.model_ = regress(dense(x.shape[1], y.shape[1]), x, y, min(3000, 100 * len(x) // 32), 32, 0.5)
        return self

    def predict(self, x):
        return self.model_(torch.tensor(x, dtype=torch.float32)).detach().numpy()


def best_of(candidates, wanted, y, groups, scoring):
    """Each candidate is an estimator, and a function that gives its features."""
    tried = {name: (model, features()) for name, (model, features) in candidates.items() if not wanted or name in wanted}
    folds = KFold(FOLDS) if groups is None else GroupKFold(FOLDS)
    scores = {name: cross_val_score(*tried[name], y, groups=groups, cv=folds, scoring=scoring).mean() for name in tried}
    model, x = tried[max(scores, key=scores.get)]
    model.fit(x, y)
    return list(tried)


def regression(table, config, wanted):
    table = table.dropna(subset=config["inputs"] + config["targets"])
    inputs = pandas.get_dummies(table[config["inputs"]]).astype(float)
    groups = table[config["group"]] if "group" in config else None

    def history():
        runs = numpy.zeros(len(inputs)) if groups is None else groups
        rises = inputs - inputs.groupby(runs).transform("first")
        return numpy.hstack([rises, *(rises.groupby(runs).transform(lambda own: own.ewm(span).mean()) for span in (10, 100))])

    models = {
        "mean": DummyRegressor(),
        "ridge": scaled(linear_model.RidgeCV()),
        "lightgbm": MultiOutputRegressor(LGBMRegressor(n_jobs=THREADS, verbose=-1)),
        "paper network": scaled(PaperNetwork()),
        "random forest": ensemble.RandomForestRegressor(n_jobs=THREADS),
        "quadratic surface": scaled(PolynomialFeatures(), linear_model.RidgeCV()),
        "mlp": scaled(neural_network.MLPRegressor()),
        "gaussian process": scaled(gaussian_process.GaussianProcessRegressor(kernels.Matern() + kernels.WhiteKernel())),
    }
    candidates = {name: (model, inputs.to_numpy) for name, model in models.items()}
    candidates["ridge on rises and lags"] = scaled(linear_model.RidgeCV()), history
    y = StandardScaler().fit_transform(table[config["targets"]])
    return best_of(candidates, wanted, y, groups, "neg_mean_squared_error")


def diagnosis(table, config, wanted):
    length, cut = config["window"], []
    for run, rows in table.groupby(config["group"]):
        values, labels = rows[config["inputs"]].to_numpy("float32"), rows[config["label"]].to_numpy()
        starts = range(0, len(rows) - length + 1, config.get("stride", length))
        cut += [(values[at : at + length].T, str(labels[at]), run) for at in starts if len(set(labels[at : at + length])) == 1]
    windows, labels, runs = (numpy.array(each) for each in zip(*cut))
    flat = lambda parts: numpy.nan_to_num(numpy.hstack([each.reshape(len(windows), -1) for each in parts]))
    raw = lambda: flat([windows])
    statistics = lambda: flat(of(windows, axis=2) for of in (numpy.mean, numpy.std, numpy.min, numpy.max, stats.skew, stats.kurtosis))
    spectrum = lambda: numpy.log(numpy.abs(numpy.fft.rfft(windows)) + 1e-6)
    quantiles = lambda: flat(
        numpy.quantile(part, numpy.linspace(0, 1, max(1, min(16, part.shape[2] // 4))), axis=2).swapaxes(0, 1)
        for view in (windows, numpy.diff(windows), spectrum())
        for count in (1, 2, 4, 8)
        for part in numpy.array_split(view, count, axis=2)
    )
    forest = ensemble.RandomForestClassifier(150, n_jobs=THREADS)
    candidates = {
        "random forest": (forest, raw),
        "random forest on statistics": (forest, statistics),
        "svm": (scaled(svm.SVC()), raw),
        "mlp": (scaled(neural_network.MLPClassifier()), raw),
        "boosting on statistics": (LGBMClassifier(n_jobs=THREADS, verbose=-1), statistics),
        "logistic regression on log spectrum": (scaled(linear_model.LogisticRegression()), lambda: flat([spectrum()])),
        "extra trees on interval quantiles": (ensemble.ExtraTreesClassifier(200, max_features=0.1, n_jobs=THREADS), quantiles),
    }
    return best_of(candidates, wanted, labels, runs, "f1_macro")


def planning(table, config, _):
    routes = [route.split(" > ") for route in table[config["route"]]]
    parts = minmax_scale(pandas.get_dummies(table[config["inputs"]]).astype(float).fillna(0))
    alike = Levenshtein.normalized_similarity
    central = lambda some: some[cdist(some, some, scorer=alike).sum(1).argmax()]
    scores = collections.Counter()
    for seen, unseen in KFold(FOLDS, shuffle=True, random_state=1).split(parts):
        commonest = collections.Counter(tuple(routes[row]) for row in seen).most_common(1)[0][0]
        for row, near in zip(unseen, NearestNeighbors(n_neighbors=9).fit(parts[seen]).kneighbors(parts[unseen])[1]):
            past = [routes[each] for each in seen[near]]
            drafts = {"commonest route": commonest, "nearest past route": past[0], "most central of 9 nearest": central(past)}
            scores.update({name: alike(draft, routes[row]) for name, draft in drafts.items()})
    NearestNeighbors(n_neighbors=9).fit(parts)
    return list(scores)


def grading(table, config, _):
    """With no labels to validate on, each scaling is judged by its silhouette."""
    raw = table[config["inputs"]].to_numpy(float)
    decades = 10 ** numpy.ceil(numpy.log10(numpy.abs(raw).max(0)))
    scalings = {"raw": raw, "decimal scaling": raw / decades, "min-max scaling": minmax_scale(raw)}
    for rows in scalings.values():
        grades = skfuzzy.cmeans(rows.T, 3, 2, 1e-5, 100, seed=1)[1].argmax(0)
        silhouette_score(rows, grades, sample_size=min(len(rows), 1000))
    return list(scalings)


@torch.inference_mode()
def inspection(folder, blocks, width, height):
    """A memory of a random 1% of the good patches, which is far quicker to fill than PatchCore's own, and two classifiers."""
    files = sorted(pathlib.Path(folder).glob("*/*"))
    labels = numpy.array([file.parent.name for file in files])
    patches, small = [], []
    for file in files:
        picture = pixels(file.read_bytes(), width, height)
        patches.append(patches_of(blocks, picture).half())
        small.append(torch.nn.functional.adaptive_avg_pool2d(picture, 64).flatten().numpy())
    folds = KFold(FOLDS, shuffle=True, random_state=1)
    for seen, unseen in folds.split(files) if "good" in labels else []:
        sample = lambda own: own[torch.randperm(len(own))[: len(own) // 100]]
        score = searcher(torch.cat([sample(patches[row]) for row in seen if labels[row] == "good"]).float())
        for row in unseen:
            score(patches[row].float())
    if len(set(labels)) == 1:
        return ["patch memory"]
    pooled = numpy.array([torch.cat([own.float().mean(0), own.amax(0).float()]).numpy() for own in patches])
    for x, model in (pooled, scaled(linear_model.LogisticRegression())), (numpy.array(small), make_pipeline(PCA(20), svm.SVC())):
        cross_val_score(model, x, labels, cv=folds)
        model.fit(x, labels)
    return ["patch memory"] * ("good" in labels) + ["regression on pooled features", "svm on pixels"]


TABLES = {
    "compensate": regression,
    "optimize-params": regression,
    "diagnose-fault": diagnosis,
    "plan-process": planning,
    "green-score": grading,
}


def choose(node, filename, config, peers, size, repeats):
    if node == "inspect-image":
        blocks = mobilenet()
        work = lambda: inspection(filename, blocks, **size)
    else:
        text = pathlib.Path(filename).read_bytes()
        work = lambda: TABLES[node](pandas.read_csv(io.BytesIO(text)), config, peers)
    ms, tried = timed(work, repeats)
    return {"ms": ms, "tried": tried}
