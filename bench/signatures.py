"""Times signatures, and signature Gram matrices in few channels, against the quickest way of each
peer. Both sides are called from Python on one thread. Prints Markdown."""

import argparse
from collections.abc import Callable
from functools import partial
from importlib import import_module, util
from pathlib import Path
from typing import Any

import numpy as np
from peers import Array, best_time, brownian, error

SAMPLE = 16
REAL_SERIES = ["GunPoint_TEST", "OSULeaf_TRAIN"]


def freesig() -> Any:
    return import_module("freesig")


def pysiglib() -> Any:
    return import_module("pysiglib")


def by_signatures(paths: Array, level: int) -> Array:
    rows = pysiglib().sig(paths, level, scalar_term=True)
    gram: Array = rows @ rows.T
    return gram


def quickest_peer(
    paths: Array, level: int, error_of: Callable[[Array], float], sample: Array
) -> tuple[str, float, float]:
    """The method, its seconds, and the error of signatures at the level, which the others must
    match. The two solvers are timed on the sample, and their time is scaled to all pairs."""
    allowed = error_of(by_signatures(sample, level))
    best = f"signatures, level {level}", best_time(partial(by_signatures, paths, level))
    times = len(paths) * (len(paths) + 1) / (len(sample) * (len(sample) + 1))
    for name, key, settings in [
        ("dyadic", "dyadic_order", {}),
        ("polynomial", "order", {"method": "polynomial"}),
    ]:
        for order in range(0 if name == "dyadic" else 2, 14):
            solve = partial(pysiglib().sig_kernel_gram, sample, sample, **settings, **{key: order})
            seconds = times * best_time(solve, budget=0.1)
            if seconds > best[1]:
                break
            if error_of(solve()) <= allowed:
                best = f"{name}, order {order}", seconds
    return *best, allowed


def compare_gram(name: str, paths: Array, level: int) -> None:
    gram = partial(freesig().gram, kind="sig", threads=1)
    # Errors are largest among the largest paths.
    sizes = freesig().paired(paths, paths, kind="sig", tol=1e-3)
    chosen = np.union1d(np.argsort(sizes)[-SAMPLE // 2 :], np.arange(SAMPLE // 2))
    truth = gram(paths[chosen], tol=1e-15, method="sweep")
    method, theirs, allowed = quickest_peer(
        paths, level, partial(error, truth=truth), paths[chosen]
    )
    tolerance = min(1.0, 64 * allowed)
    while (ours := error(gram(paths, tol=tolerance)[np.ix_(chosen, chosen)], truth)) > allowed:
        tolerance /= 2
    seconds = best_time(partial(gram, paths, tol=tolerance))
    route = gram(paths, tol=tolerance, return_routes=True)[1][-1]
    print(
        f"| {name} | {len(paths)} | {paths.shape[1] - 1} | {paths.shape[2]} | {method} "
        f"| {allowed:.0e} | {1e3 * theirs:.3g} | {route} | {ours:.0e} | {1e3 * seconds:.3g} "
        f"| {verdict(theirs / seconds)} |",
        flush=True,
    )


def verdict(ratio: float) -> str:
    return f"{ratio:.1f}" if ratio >= 2 else f"**{ratio:.1f}**"


def print_grams(series: Path) -> None:
    print("\n### Signature Gram matrices in few channels\n")
    print(
        "| data | paths | steps | channels | pySigLib's quickest | its error | ms "
        "| freesig's route | its error | ms | times faster |\n"
        "|---|--:|--:|--:|---|--:|--:|---|--:|--:|--:|"
    )
    for count, steps, channels, levels in [
        (100, 30, 2, (8, 12)),
        (100, 30, 3, (6, 9)),
        (256, 128, 3, (6, 9)),
        (128, 1000, 2, (8, 13)),
        (100, 1000, 3, (6, 9)),
        (1000, 100, 2, (8, 13)),
        (5000, 30, 2, (8, 12)),
        (5000, 30, 3, (6, 8)),
    ]:
        for level in levels:
            compare_gram("Brownian", brownian(count, steps, channels, seed=7), level)
    for file in filter(Path.exists, (series / "data" / f"{name}.ts" for name in REAL_SERIES)):
        values = np.array(freesig().read(file)[0]) / 3
        times = np.broadcast_to(np.linspace(0, 1, values.shape[1])[:, None], values.shape)
        compare_gram(f"{file.stem.split('_')[0]} / 3, with time", np.dstack([values, times]), 12)


def print_signatures() -> None:
    print("\n### Signatures\n")
    print(
        "| paths | steps | channels | level | pySigLib, ms | iisignature, ms | freesig, ms "
        "| times faster | the same for a gradient |\n|--:|--:|--:|--:|--:|--:|--:|--:|--:|"
    )
    iisignature = import_module("iisignature")
    for count, steps, channels, level in [
        (256, 128, 2, 4),
        (256, 128, 2, 10),
        (1000, 20, 3, 5),
        (1, 20_000, 3, 6),
        (16, 128, 3, 10),
        (256, 128, 4, 4),
        (16, 128, 4, 8),
        (32, 128, 6, 5),
        (128, 128, 8, 4),
        (4, 128, 8, 6),
    ]:
        paths = brownian(count, steps, channels, seed=8)
        rows = pysiglib().sig(paths, level, scalar_term=True)
        ours = partial(freesig().signature, paths, level, threads=1)
        if not np.allclose(ours(), rows, rtol=1e-9, atol=1e-11):
            raise SystemExit("pySigLib and freesig disagree on a signature")
        first = min(
            best_time(partial(pysiglib().sig, paths, level, horner=h)) for h in (True, False)
        )
        second, seconds = best_time(partial(iisignature.sig, paths, level)), best_time(ours)
        slopes = best_time(partial(pysiglib().sig_backprop, paths, rows, rows, level)) / best_time(
            partial(freesig().signature_gradient, paths, level, weights=rows, threads=1)
        )
        print(
            f"| {count} | {steps} | {channels} | {level} | {1e3 * first:.3g} | {1e3 * second:.3g} "
            f"| {1e3 * seconds:.3g} | {verdict(min(first, second) / seconds)} | {slopes:.1f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--series", type=Path, default=Path("../shared"), help="the folder of real series"
    )
    arguments = parser.parse_args()
    if missing := [m for m in ("freesig", "pysiglib", "iisignature") if not util.find_spec(m)]:
        print(f"\nSkipped signatures: this Python has no {' or '.join(missing)}.")
        return
    print_signatures()
    print_grams(arguments.series)


if __name__ == "__main__":
    main()
