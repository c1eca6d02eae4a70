"""Seeded work on all cores, with a progress bar."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from joblib import Parallel, delayed
from numpy.random import Generator
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

Result = TypeVar("Result")


def each(title: str | None, work: Callable[[int, Generator], Result], count: int, rng: Generator) -> Iterator[Result]:
    """`work(index, rng)` for each index, in order. Each has its own generator, so the core count changes nothing.

    Threads suffice, since kernels, OpenCV and the SVM solver release the GIL.
    """
    pools = ThreadpoolController()

    def job(index: int, own: Generator) -> Result:
        with pools.limit(limits=1, user_api="openmp"):  # OpenMP's limit is for each thread; BLAS's is for all.
            return work(index, own)

    jobs = (delayed(job)(index, own) for index, own in enumerate(rng.spawn(count)))
    with pools.limit(limits=1):
        results = Parallel(n_jobs=-1, prefer="threads", return_as="generator")(jobs)
        yield from tqdm(results, title, count, disable=None if title else True)
