"""The papers' networks in PyTorch. Their weights are random, which changes no timing."""
import base64

import torch
from torch import nn

from patches import pixels
from timing import timed


def dense(inputs=18, outputs=8):
    hidden = [each for width in (inputs, 512, 512) for each in (nn.Linear(width, 512), nn.ReLU())]
    return nn.Sequential(*hidden, nn.Linear(512, outputs))


def picture():
    convolve = lambda before, after: (nn.Conv2d(before, after, 3), nn.ReLU())
    pool = nn.MaxPool2d(2)
    maps = [pool, *convolve(3, 64), pool, *convolve(64, 128), pool, *convolve(128, 256), *convolve(256, 512), pool]
    head = [nn.Flatten(), nn.Linear(3 * 5 * 512, 128), nn.ReLU(), nn.Linear(128, 2)]
    return nn.Sequential(*maps, *head).to(memory_format=torch.channels_last)


def signal(stages, classes):
    maps = [
        each
        for filters, kernel, pool in stages
        for each in (nn.LazyConv1d(filters, kernel, padding=kernel // 2), nn.ELU(), nn.MaxPool1d(pool))
    ]
    return nn.Sequential(*maps, nn.Flatten(), nn.LazyLinear(64), nn.ELU(), nn.Linear(64, classes))


def sigmoid(inputs, hidden):
    return nn.Sequential(nn.Linear(inputs, hidden), nn.Sigmoid(), nn.Linear(hidden, 1))


def descend(model, optimiser, loss, x, y, steps, batch, clip=None):
    order = torch.cat([torch.randperm(len(x)) for _ in range(steps * batch // len(x) + 1)])
    for rows in order.split(batch)[:steps]:
        optimiser.zero_grad()
        loss(model(x[rows]), y[rows]).backward()
        if clip:
            nn.utils.clip_grad_value_(model.parameters(), clip)
        optimiser.step()
    return model


def regress(model, x, y, steps, batch, clip=None):
    optimiser = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9, nesterov=True, fused=True)
    return descend(model, optimiser, nn.functional.mse_loss, x, y, steps, batch, clip)


def train(network, sizes, shape, outputs, rows, steps, batch):
    x = torch.randn(rows, *shape)

    def fit(count):
        model = globals()[network](**sizes)
        model(x[:1])
        if network in ("dense", "sigmoid"):
            return regress(model, x, torch.randn(rows, outputs), count, batch, network == "dense" and 0.5)
        optimiser = torch.optim.Adam(model.parameters(), lr=0.001, fused=True)
        return descend(model, optimiser, nn.functional.cross_entropy, x, torch.randint(outputs, (rows,)), count, batch)

    fit(2)
    return {"ms": timed(lambda: fit(steps), 3)[0]}


def answer(network, sizes, shape, record, repeats):
    """From the record to a list of outputs. It takes the fastest of eager and frozen, on one thread and on all."""
    if network == "picture":
        jpeg = base64.b64decode(record)
        tensor = lambda: pixels(jpeg, shape[2], shape[1])
    elif network == "signal":
        tensor = lambda: torch.tensor(list(record.values())).T.reshape(1, shape[1], shape[0]).transpose(1, 2)
    else:
        tensor = lambda: torch.tensor([[record[name] for name in record]])
    eager = globals()[network](**sizes).eval()
    eager(tensor())
    models = eager, torch.jit.freeze(torch.jit.trace(eager, tensor()))
    times = []
    with torch.inference_mode():
        for threads in {1, torch.get_num_threads()}:
            torch.set_num_threads(threads)
            times += [timed(lambda: model(tensor())[0].tolist(), repeats)[0] for model in models]
    return {"ms": min(times)}
