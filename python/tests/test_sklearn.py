import pickle
from contextlib import nullcontext

import numpy as np
import pytest

import freesig

pytest.importorskip("sklearn")
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils import get_tags

from freesig.sklearn import PathKernel


def test_transform_is_the_gram_matrix_with_the_fitted_paths(batch: np.ndarray, kind: str) -> None:
    options = {"kind": kind, "rbf": 2, "normalize": True}
    with pytest.raises(NotFittedError):
        PathKernel().transform(batch)
    training = batch[:3].copy()
    transformer = PathKernel(**options)
    assert np.array_equal(transformer.fit_transform(training), freesig.gram(training, **options))
    training[:] = 0
    restored = pickle.loads(pickle.dumps(transformer))
    assert np.array_equal(restored.transform(batch), freesig.gram(batch, batch[:3], **options))


def test_grid_search_finds_the_transform_that_separates_ragged_paths(kind: str) -> None:
    # In one channel both kernels see only the total change, which is 0 in both classes.
    heights = [1.0, -1.0] * 9
    paths = [
        height * np.sin(np.linspace(0, np.pi, 4 + i % 5))[:, None]
        for i, height in enumerate(heights)
    ]
    pipeline = make_pipeline(PathKernel(kind), SVC(kernel="precomputed"))
    search = GridSearchCV(
        pipeline, {"pathkernel__add_time": [False, True]}, cv=3, error_score="raise"
    )
    search.fit(paths, heights)
    assert search.best_params_ == {"pathkernel__add_time": True}
    assert list(search.predict(paths[:2])) == heights[:2]


def test_given_no_transform_it_fits_its_own_to_the_training_paths(batch, kind):
    transformer = PathKernel(kind).fit(batch[:3])
    options = freesig.fitted(batch[:3], kind=kind, scale="auto", add_time=True, rbf="median")
    assert (transformer.scale_, transformer.rbf_) == (options["scale"], options["rbf"])
    expected = freesig.gram(9 * batch, batch[:3], normalize=True, **options)
    assert np.array_equal(transformer.transform(9 * batch), expected)
    assert clone(transformer).get_params() == PathKernel(kind).get_params()
    plain = PathKernel(kind, scale=1).fit_transform(batch)
    assert np.array_equal(plain, freesig.gram(batch, kind=kind))


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"kind": "rbf"}, "kind"),
        ({"tol": 2}, "tolerance"),
        ({"scale": [1, 2]}, "scale"),
        ({"rbf": "mean"}, "rbf"),
        ({"normalize": "yes"}, "normalize"),
        ({"threads": 0}, "threads"),
        ({"static_kernel": lambda p, q: p}, "static_kernel"),
    ],
)
def test_fit_validates(batch, parameters, message):
    transformer = PathKernel(**parameters)
    with pytest.raises(freesig.InputError, match=message):
        transformer.fit(batch)
    with pytest.raises(NotFittedError):
        transformer.transform(batch)


def test_the_tags_say_what_fit_takes(batch):
    holed = batch.copy()
    holed[0, 1, 0] = np.nan
    for missing in ("refuse", "skip"):
        transformer = PathKernel(missing=missing)
        tags = get_tags(transformer).input_tags
        for is_taken, X in [
            (tags.two_d_array, batch[:, :, 0]),
            (tags.three_d_array, batch),
            (tags.allow_nan, holed),
        ]:
            with nullcontext() if is_taken else pytest.raises(freesig.InputError):
                transformer.fit(X)


def test_an_index_may_be_uneven_in_one_sample_only(batch):
    pandas = pytest.importorskip("pandas")
    uneven, even = [0.0, 1, 2, 6, 8], [0.0, 2, 4, 6, 8]
    for training, test in ((uneven, even), (even, uneven)):
        transformer = PathKernel(add_time=True)
        transformer.fit([pandas.DataFrame(path, index=training) for path in batch])
        found = transformer.transform([pandas.DataFrame(path, index=test) for path in batch])
        assert found == pytest.approx(freesig.gram(batch, batch, times=(test, training)))


def test_gun_point_needs_no_tuning(checkout):
    folder = checkout.parent / "shared/data"
    if not folder.exists():
        pytest.skip("../shared/data is absent")
    training, test = (freesig.read(folder / f"GunPoint_{part}.ts") for part in ("TRAIN", "TEST"))
    model = make_pipeline(PathKernel("sig"), SVC(kernel="precomputed", C=100))
    assert model.fit(*training).score(*test) >= 0.92
