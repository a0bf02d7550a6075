"""Scales, base points, times, and what is fitted to the data."""

from datetime import timedelta
from fractions import Fraction

import numpy as np
import pytest

import freesig

TIMES = np.array([3.0, 4, 4.5, 9, 11])


def with_channel(paths: np.ndarray, channel: np.ndarray) -> np.ndarray:
    return np.concatenate([paths, np.broadcast_to(channel[:, None], (len(paths), 5, 1))], axis=2)


def frames(paths: np.ndarray, index: object) -> list:
    pandas = pytest.importorskip("pandas")
    return [pandas.DataFrame(path, index=index) for path in paths]


def test_each_transform_is_the_path_that_it_describes(batch, kind):
    scale = np.array([2, 0, -0.5])
    from_origin = np.concatenate([np.zeros((5, 1, 3)), batch + 1], axis=1)
    cases = [
        ({"scale": scale}, batch, batch * scale),
        ({"base_point": True}, batch + 1, from_origin),
        ({"add_time": True, "time_weight": 2}, batch, with_channel(batch, np.arange(5) / 2)),
        ({"add_time": True, "time_unit": 8}, batch, with_channel(batch, np.arange(5) / 8)),
        ({"times": TIMES, "scale": 2}, batch, with_channel(2 * batch, (TIMES - 3) / 8)),
        ({"times": TIMES, "time_unit": 4}, batch, with_channel(batch, (TIMES - 3) / 4)),
        ({"times": "last"}, with_channel(batch, TIMES), with_channel(batch, (TIMES - 3) / 8)),
    ]
    for options, given, described in cases:
        truth = freesig.gram(described[:2], described[2:], kind=kind, rbf=2, digits=15)
        values, errors = freesig.gram(
            given[:2], given[2:], kind=kind, rbf=2, return_error=True, **options
        )
        assert (np.abs(values - truth.astype(float)) <= errors + 2e-15).all(), options


def test_times_for_each_path_of_each_sample(batch, ragged):
    of_x, of_y = [TIMES[:k] ** 2 for k in range(1, 6)], TIMES
    expected = [
        freesig.kernel(x, batch[0], times=(t, of_y)).value
        for x, t in zip(ragged, of_x, strict=True)
    ]
    assert freesig.gram(ragged, batch, times=(of_x, of_y))[:, 0] == pytest.approx(expected)
    assert freesig.gram(iter(ragged), times=of_x)[4, 4] == pytest.approx(1)


def test_times_leave_shapes_padding_and_exact_input_alone(batch):
    padded = batch[:2].copy()
    padded[0, 3:] = np.nan
    found = freesig.gram_gradient(
        padded.swapaxes(1, 2), weights=np.ones((2, 2)), times=TIMES, channels_first=True
    )
    short = freesig.gradient(batch[0, :3], batch[1], times=(TIMES[:3], TIMES))
    assert pytest.approx(np.vstack([2 * short.x, np.zeros((2, 3))])) == found.X[0].T
    thirds = freesig.series([["0"], ["1/3"], ["1/3"]], level=2, times=[0, "0.1", "0.3"])
    assert thirds[2] == -(Fraction(1, 9) + 1) / 2


def test_a_time_index_spaces_the_added_time(batch):
    pandas = pytest.importorskip("pandas")
    days = pandas.Timestamp("2024-03-25") + pandas.to_timedelta(2 * TIMES, unit="D")
    expected = freesig.gram(batch, times=TIMES)
    for index in (days, days.tz_localize("UTC"), days.to_period("D"), days - days[0], TIMES):
        assert freesig.gram(frames(batch, index), add_time=True) == pytest.approx(expected)
    dated = frames(batch, days)
    assert freesig.kernel(*dated[:2], add_time=True).value == pytest.approx(expected[0, 1])
    assert freesig.signature(dated[0], 2, add_time=True) == pytest.approx(
        freesig.signature(batch[0], 2, times=TIMES)
    )
    assert freesig.gram(dated, times="index", time_unit=timedelta(days=2)) == pytest.approx(
        freesig.gram(batch, times=TIMES, time_unit=1)
    )
    equal = freesig.gram(batch, add_time=True)
    assert np.array_equal(freesig.gram(dated, add_time=True, times="ignore"), equal)
    for index in (pandas.date_range("2024", periods=5), [0, 1, 5, 6, 9]):
        assert np.array_equal(freesig.gram(frames(batch, index), add_time=True), equal)
    with pytest.warns(freesig.Notice, match="time index .* is not used"):
        assert np.array_equal(freesig.gram(dated), freesig.gram(batch))
    with pytest.raises(freesig.InputError, match="path 0 of X: the times run backwards"):
        freesig.gram(frames(batch, days[::-1]), add_time=True)


def test_a_file_gives_its_times_as_the_last_channel(tmp_path):
    file = tmp_path / "log.csv"
    file.write_text("day,x\n2024-02-28,5\n2024-03-01,7\n")
    assert freesig.read(file, times="day")[0][0].tolist() == [[5, 0], [7, 2 * 86400]]


def test_what_is_fitted_is_reported_and_can_be_given_back(batch, kind):
    options = {"kind": kind, "scale": "auto", "add_time": True, "rbf": "median"}
    fitted = freesig.fitted(batch, **options)
    assert freesig.fitted(1000 * batch[::-1], **options) == {
        **fitted,
        "scale": pytest.approx(fitted["scale"] / 1000),
    }
    points = with_channel(fitted["scale"] * batch, np.arange(5) / 4).reshape(-1, 4)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    assert fitted["rbf"] == pytest.approx(np.median(distances[distances > 0]), rel=5e-3)
    report = f"fitted to Y: scale={fitted['scale']}, rbf={fitted['rbf']}"
    with pytest.warns(freesig.Notice, match=report):
        across = freesig.gram(3 * batch[:2], batch, **options)
    assert np.array_equal(across, freesig.gram(3 * batch[:2], batch, **fitted))
    lift = freesig.fitted(batch, static_kernel=freesig.Matern(2.5, "median"))["static_kernel"]
    assert lift == freesig.Matern(2.5, freesig.fitted(batch, rbf="median")["rbf"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scale": [1, 2]}, "scale has 2 entries, but the paths have 3 channels"),
        ({"scale": []}, "scale is empty"),
        ({"scale": [1, np.nan, 1]}, r"scale\[1\]"),
        ({"scale": "median"}, "scale must be"),
        ({"rbf": "auto"}, "rbf"),
        ({"base_point": 0.5}, "base_point"),
        ({"time_weight": 2}, "time_weight needs a time channel"),
        ({"add_time": True, "time_weight": 0}, "time_weight must be positive"),
        ({"add_time": True, "time_unit": -1}, "time_unit must be positive"),
        ({"times": [0, 1]}, r"times has 2 entries for the 5 points of X\[0\]"),
        ({"times": [TIMES, TIMES]}, "times has 2 rows for the 5 paths of X"),
        ({"times": (TIMES, TIMES)}, "tuple of times"),
        ({"times": [0, 1, np.nan, 3, 4]}, "times has a missing value"),
        ({"times": [0, 2, 1, 3, 4]}, "times run backwards at point 2"),
        ({"times": np.ones(5)}, "times of a path are all the same"),
        ({"times": "index"}, "times must come from an index"),
        ({"times": "first"}, "times must be"),
    ],
)
def test_bad_options_are_named(batch, options, message):
    with pytest.raises(freesig.InputError, match=message):
        freesig.gram(batch, **options)
