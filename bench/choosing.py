"""Prints the tables of docs/choosing.md, from a folder of NAME_TRAIN.ts and NAME_TEST.ts files.

It needs freesig's Python package and scikit-learn."""

import argparse
import time
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

freesig: Any = import_module("freesig")
PathKernel: Any = import_module("freesig.sklearn").PathKernel

OWN_CHOICE = {"scale": "auto", "add_time": True, "rbf": "median", "normalize": True}


class Data:
    """The training paths, and then any test paths. With none, five folds take turns."""

    def __init__(self, file: Path, most_points: int) -> None:
        self.name = file.name.removesuffix("_TRAIN.ts")
        self.paths, labels = freesig.read(file)
        self.training = len(labels)
        test = file.with_name(f"{self.name}_TEST.ts")
        if test.exists():
            paths, more = freesig.read(test)
            self.paths, labels = self.paths + paths, labels + more
            self.splits = [np.split(np.arange(len(labels)), [self.training])]
        else:
            folds = StratifiedKFold(5, shuffle=True, random_state=0)
            self.splits = list(folds.split(labels, labels))
        self.labels = np.array(labels)
        stride = -(-max(map(len, self.paths)) // most_points)
        self.paths = [path[::stride] for path in self.paths]
        self.name += f", one point in {stride}" if stride > 1 else ""

    def score(self, kind: str, **parameters: Any) -> str:
        """The accuracy and the CPU time. Folds share one matrix, whose settings saw no labels."""
        start = time.process_time()
        transformer = PathKernel(kind, **parameters)
        matrix = transformer.fit_transform(self.paths[: self.training])
        if len(self.paths) > self.training:
            matrix = np.vstack([matrix, transformer.transform(self.paths[self.training :])])
        seconds = time.process_time() - start
        hits = []
        for train, test in self.splits:
            model = SVC(kernel="precomputed", C=100)
            model.fit(matrix[np.ix_(train, train)], self.labels[train])
            hits += list(model.predict(matrix[np.ix_(test, train)]) == self.labels[test])
        return f"{np.mean(hits):.1%} ({seconds:.2g} s)"


def variants(data: Data) -> dict[str, dict[str, Any]]:
    scale = freesig.fitted(data.paths[: data.training], scale="auto", rbf=1)["scale"]
    changes = {
        "none": {},
        "0.4 times the scale": {"scale": 0.4 * scale},
        "3 times the scale": {"scale": 3 * scale},
        "no time": {"add_time": False},
        "no lift": {"rbf": None},
        "Matern 3/2": {"rbf": None, "static_kernel": freesig.Matern(1.5, "median")},
        "Matern 1/2": {"rbf": None, "static_kernel": freesig.Matern(0.5, "median")},
        "not normalised": {"normalize": False},
        "`tol=1e-4`": {"tol": 1e-4},
    }
    return {name: {**OWN_CHOICE, **change} for name, change in changes.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--kind", default="sig")
    parser.add_argument("--most-points", type=int, default=10**7, help="thins longer paths")
    parser.add_argument("--variants", action="store_true", help="also change each choice in turn")
    arguments = parser.parse_args()
    print("| data | change | accuracy |\n|---|---|--:|")
    for file in sorted(arguments.folder.glob("*_TRAIN.ts")):
        data = Data(file, arguments.most_points)
        for name, parameters in (variants(data) if arguments.variants else {"none": {}}).items():
            print(
                f"| {data.name} | {name} | {data.score(arguments.kind, **parameters)} |", flush=True
            )


if __name__ == "__main__":
    main()
