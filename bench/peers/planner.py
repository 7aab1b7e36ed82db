"""The route network in PyTorch."""
import torch
from torch import nn

from timing import timed


def routes(texts, alphabets, filters, known, classes, steps, parts, places, planned):
    """The paper's CNN-LSTM. Each text is a list of character codes, and each route one of operation numbers."""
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
