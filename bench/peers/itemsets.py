"""pyfim, with the faster of its two miners."""
import fim

from timing import timed


def mining(baskets, minCount, repeats):
    def mine(miner):
        # This build prunes by an added measure unless its threshold is switched off.
        ms, found = timed(lambda: miner(baskets, supp=-minCount, report="a", eval="b", thresh=-1e9), repeats)
        return {"ms": ms, "itemsets": len(found), "miner": miner.__name__}

    return min((mine(miner) for miner in (fim.eclat, fim.fpgrowth)), key=lambda result: result["ms"])
