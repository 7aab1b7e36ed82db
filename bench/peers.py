"""Times the Python peers. Takes one job as JSON on standard input, and prints its result as JSON."""
import json
import statistics
import sys
import time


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


job = json.load(sys.stdin)
print(json.dumps({"mining": mining, "training": training}[job.pop("job")](**job)))
