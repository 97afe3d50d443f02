"""Sharing an experiment among processes."""

import contextlib
import itertools
import sys
from collections.abc import Iterator

from tenarms import arguments
from tenarms.engine import progress
from tenarms.engine.experiment import Entry, Experiment
from tenarms.engine.players import Player, play_block
from tenarms.engine.tally import Tally

Share = dict[int, dict[int, Entry]]  # for each block, the entries to play, by number
Played = dict[tuple[int, int], Tally]  # by block and entry number


def run(experiment: Experiment, entries: list[Entry], jobs: int) -> list[Tally]:
    """Each entry's tally. They do not depend on `jobs`."""
    blocks = experiment.blocks
    work = list(itertools.product(range(len(blocks)), range(len(entries))))
    shares: list[Share] = [{} for _ in range(min(_job_count(jobs), len(work)))]
    for turn, (block, number) in enumerate(work):
        shares[turn % len(shares)].setdefault(block, {})[number] = entries[number]

    # This process plays the first share, and its progress stands for all of them.
    own_runs = sum(blocks[block] * entries[n].copies for block, n in work[:: len(shares)])
    bar = progress.bar(own_runs * experiment.steps)
    with _elsewhere(experiment, shares[1:]) as others, bar as advance:
        played = _play_share(experiment, shares[0], advance)
        for other in others:
            played.update(other)

    for number in range(len(entries)):
        played[0, number].absorb([played.pop((block, number)) for block in range(1, len(blocks))])
    return [played[0, number] for number in range(len(entries))]


def _job_count(jobs: int) -> int:
    wants_all = isinstance(jobs, int) and jobs == -1
    jobs = -1 if wants_all else arguments.whole("jobs", jobs)
    if jobs == 1 or sys.platform == "emscripten":  # a browser has no processes
        return 1
    import joblib

    return joblib.effective_n_jobs(-1) if wants_all else jobs


def _play_share(
    experiment: Experiment, share: Share, advance: progress.Advance = progress.unseen
) -> Played:
    played = {}
    for block, entries in share.items():
        players = {number: Player(experiment, block, entry) for number, entry in entries.items()}
        play_block(experiment, block, list(players.values()), advance)
        played.update({(block, number): player.tally for number, player in players.items()})
    return played


@contextlib.contextmanager
def _elsewhere(experiment: Experiment, shares: list[Share]) -> Iterator[Iterator[Played]]:
    if not shares:
        yield iter(())
        return
    import joblib

    # Asked for one worker, joblib would do the work in this process.
    parallel = joblib.Parallel(max(2, len(shares)), return_as="generator", batch_size=1)
    results = parallel(joblib.delayed(_play_share)(experiment, share) for share in shares)
    try:
        yield results
    except BaseException as error:
        results.throw(error)  # joblib stops its workers, and raises the error again
