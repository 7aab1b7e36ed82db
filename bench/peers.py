"""Times the Python peers. Takes one job as JSON on standard input, and prints its result as JSON."""
import json
import statistics
import sys
import time
import warnings


def timed(work, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times), result


def mining(baskets, minCount, repeats):
    import fim

    def mine(miner):
        # This build prunes by an added measure unless its threshold is switched off.
        ms, found = timed(lambda: miner(baskets, supp=-minCount, report="a", eval="b", thresh=-1e9), repeats)
        return {"ms": ms, "itemsets": len(found), "miner": miner.__name__}

    return min((mine(miner) for miner in (fim.eclat, fim.fpgrowth)), key=lambda result: result["ms"])


def training(rows, batchSize, epochs, threads):
    import torch
    from torch import nn

    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    x, y = torch.randn(rows, 18), torch.randn(rows, 8)

    def fit():
        model = nn.Sequential(
            nn.Linear(18, 512), nn.ReLU(), nn.Linear(512, 512), nn.ReLU(), nn.Linear(512, 512), nn.ReLU(), nn.Linear(512, 8)
        )
        optimiser = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9, nesterov=True, fused=True)
        for _ in range(epochs):
            for batch in torch.randperm(rows).split(batchSize):
                optimiser.zero_grad()
                nn.functional.mse_loss(model(x[batch]), y[batch]).backward()
                nn.utils.clip_grad_value_(model.parameters(), 0.5)
                optimiser.step()

    return {"ms": timed(fit, 3)[0]}


def mobilenet():
    """MobileNetV2 as far as its last map at 1/16. Its weights are random, which changes no timing."""
    import torch
    import torchvision

    torch.manual_seed(1)
    blocks = torchvision.models.mobilenet_v2().features
    for _ in range(30):
        blocks(torch.randn(2, 3, 64, 64))  # Gives the batch norms statistics, without which the maps fade to zero.
    return blocks.eval()


def backbone(file):
    import torch

    warnings.simplefilter("ignore", DeprecationWarning)
    sides = {"picture": {2: "height", 3: "width"}}
    torch.onnx.export(mobilenet(), torch.zeros(1, 3, 224, 224), file, input_names=["picture"], dynamic_axes=sides, dynamo=False)


def patchcore(files, width, height, pictures, threads):
    """With the layers that the node takes, and the smallest memory of the PatchCore paper: 1% of all patches."""
    import io
    import torch
    from PIL import Image
    from torch.nn import functional
    from torchvision.transforms.functional import to_tensor

    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    blocks = mobilenet()
    memory = torch.randn(pictures * (width // 8) * (height // 8) // 100, 192 + 576)
    squares = memory.square().sum(1)

    @torch.inference_mode()
    def score(jpeg):
        picture = Image.open(io.BytesIO(jpeg)).convert("RGB").resize((width, height), Image.BILINEAR)
        early = blocks[:7](2 * to_tensor(picture)[None] - 1)
        maps = blocks[7].conv[0](early), blocks[14].conv[0](blocks[7:14](early))
        fine, coarse = (functional.avg_pool2d(each, 3, 1, 1) for each in maps)
        patches = torch.cat([fine, functional.interpolate(coarse, fine.shape[2:], mode="bilinear")], 1)[0].flatten(1).T
        nearest = torch.addmm(squares, patches, memory.T, alpha=-2).amin(1) + patches.square().sum(1)
        return nearest.max().sqrt().item()

    jpegs = [open(file, "rb").read() for file in files]
    return {"ms": statistics.median(timed(lambda: score(jpeg), 1)[0] for jpeg in 3 * jpegs)}


def forest(folder, width, trees, repeats):
    import numpy
    from sklearn.ensemble import RandomForestClassifier

    def read(part):
        return numpy.fromfile(f"{folder}/{part}.x", "float32").reshape(-1, width), numpy.fromfile(f"{folder}/{part}.y", "uint8")

    (x, y), (unseen, truth) = read("train"), read("test")
    train_ms, model = timed(lambda: RandomForestClassifier(trees, n_jobs=1, random_state=1).fit(x, y), repeats)
    predict_ms, shares = timed(lambda: model.predict_proba(unseen), 5)
    return {"trainMs": train_ms, "predictMs": predict_ms, "accuracy": (shares.argmax(1) == truth).mean()}


def optimise(problems):
    """A Gaussian process with a length scale for each setting, searched by vectorised differential evolution."""
    import numpy
    from scipy.optimize import differential_evolution
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

    warnings.simplefilter("ignore")

    def solve(x, y):
        kernel = ConstantKernel() * Matern(numpy.ones(x.shape[1]), nu=2.5) + WhiteKernel(0.01)
        process = GaussianProcessRegressor(kernel, normalize_y=True).fit(x, y)
        bounds = list(zip(x.min(0), x.max(0)))
        predict = lambda points: process.predict(points.reshape(len(bounds), -1).T)
        return differential_evolution(predict, bounds, vectorized=True, updating="deferred", seed=1).x.tolist()

    runs = [timed(lambda: solve(numpy.array(each["x"]), numpy.array(each["y"])), 1) for each in problems]
    return {"ms": statistics.median(ms for ms, _ in runs), "answers": [answer for _, answer in runs]}


def clusters(file, width):
    import numpy
    import skfuzzy

    rows = numpy.fromfile(file).reshape(-1, width).T.copy()
    # Its tolerance is on the norm of all memberships, so that of one row is scaled up to match.
    ms, result = timed(lambda: skfuzzy.cmeans(rows, 3, 2, 1e-6 * rows.shape[1] ** 0.5, 100, seed=1), 3)
    return {"ms": ms, "centres": result[0].tolist()}


def routes(texts, alphabets, filters, known, classes, steps, parts, places, planned, threads):
    """The paper's CNN-LSTM. Each text is a list of character codes, and each route one of operation numbers."""
    import torch
    from torch import nn

    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    lengths = [torch.tensor([len(text) for text in column]) for column in texts]
    columns = [nn.utils.rnn.pad_sequence([torch.tensor(text) for text in column], batch_first=True) for column in texts]
    padded = nn.utils.rnn.pad_sequence([torch.tensor([0] * 5 + route + [0]) for route in known], batch_first=True)
    ends = torch.tensor([len(route) + 1 for route in known])

    class Planner(nn.Module):
        def __init__(self):
            super().__init__()
            self.characters = nn.ModuleList(nn.Embedding(size, 32) for size in alphabets)
            self.filters = nn.ModuleList(nn.Conv1d(32, count, 2) for count in filters)
            self.texts = nn.ModuleList(nn.Linear(count, 32) for count in filters)
            self.part = nn.Linear(32 * len(filters), 64)
            self.operations = nn.Embedding(classes, 32)
            self.first, self.second = nn.LSTM(32, 64), nn.LSTM(64, 64)
            self.next = nn.Linear(64, classes)

        def describe(self, rows):
            vectors = []
            for i, column in enumerate(columns):
                pairs = lengths[i][rows, None] - 1
                longest = int(pairs.max())
                filtered = torch.sigmoid(self.filters[i](self.characters[i](column[rows, : longest + 1]).transpose(1, 2)))
                shares = (torch.arange(longest) < pairs) / pairs
                vectors.append(torch.tanh(self.texts[i]((filtered @ shares[:, :, None])[:, :, 0] - 0.5)))
            return self.part(torch.cat(vectors, 1))

        def forward(self, windows, part):
            return self.next(self.second(self.first(self.operations(windows))[0] + part)[0][-1])

    def fit():
        model = Planner()
        optimiser = torch.optim.Adam(model.parameters(), lr=0.01, fused=True)
        for _ in range(steps):
            rows = torch.randint(len(known), (parts,))
            each = rows.repeat(places)
            at = (torch.rand(len(each)) * ends[each]).long()
            windows = padded[each, at + torch.arange(6)[:, None]]
            optimiser.zero_grad()
            nn.functional.cross_entropy(model(windows[:5], model.describe(rows).repeat(places, 1)), windows[5]).backward()
            optimiser.step()
        return model

    trained, model = timed(fit, 3)
    torch.set_num_threads(1)

    @torch.inference_mode()
    def plan():
        part, route = model.describe(torch.tensor([0])), [0] * 5
        for _ in range(planned):
            route.append(int(model(torch.tensor(route[-5:])[:, None], part).argmax()))

    return {"train": trained, "plan": timed(plan, 200)[0]}


job = json.load(sys.stdin)
jobs = {work.__name__: work for work in (mining, training, backbone, patchcore, forest, optimise, clusters, routes)}
print(json.dumps(jobs[job.pop("job")](**job)))
