import os
import signal
import warnings
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

import freesig


class InterruptedRunError(Exception):
    pass


def stop_halfway(fraction: float) -> None:
    if fraction >= 0.5:
        raise InterruptedRunError


def rewrite(file: Path, **changes: object) -> None:
    """Saves a tile again with other arrays. None drops one."""
    with np.load(file) as saved:
        arrays = {**saved, **changes}
    np.savez(file, **{name: array for name, array in arrays.items() if array is not None})


def resume(*samples: object, **options: object) -> tuple[np.ndarray, np.ndarray, int]:
    """The values, the errors and the number of tiles computed."""
    computed: list[float] = []
    values, errors = freesig.gram(*samples, return_error=True, progress=computed.append, **options)
    return values, errors, len(computed)


@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize("symmetric", [False, True])
def test_tiles_agree_with_one_call(
    ragged: list[np.ndarray], kind: str, normalize: bool, symmetric: bool, tmp_path: Path
) -> None:
    samples = (ragged, None if symmetric else ragged[2:])
    options = {"kind": kind, "normalize": normalize, "return_error": True, "add_time": True}
    tiled = freesig.gram(*samples, checkpoint=tmp_path, tile=2, **options)
    whole = freesig.gram(*samples, **options)
    assert tiled[1].max() < 1e-11
    assert np.all(abs(tiled[0] - whole[0]) <= tiled[1] + whole[1])
    assert not symmetric or np.array_equal(tiled[0], tiled[0].T)


def test_a_rerun_computes_only_what_is_missing(batch: np.ndarray, tmp_path: Path) -> None:
    with pytest.raises(InterruptedRunError):
        freesig.gram(batch, checkpoint=tmp_path, tile=2, progress=stop_halfway)
    saved = sorted(tmp_path.iterdir())
    assert len(saved) == 3
    saved[0].write_bytes(saved[0].read_bytes()[:100])
    computed: list[float] = []
    with pytest.warns(UserWarning, match="damaged"):
        result = freesig.gram(batch, checkpoint=tmp_path, tile=2, progress=computed.append)
    assert len(computed) == 4
    assert np.array_equal(result, freesig.gram(batch, checkpoint=tmp_path / "afresh", tile=2))


@pytest.mark.parametrize(
    "change",
    [{"kind": "sig"}, {"tol": 1e-6}, {"scale": 2}, {"rbf": 1}, {"tile": 3}, {"normalize": True}],
    ids=str,
)
def test_tiles_from_other_settings_are_refused(
    batch: np.ndarray, change: dict, tmp_path: Path
) -> None:
    freesig.gram(batch, checkpoint=tmp_path, tile=2)
    with pytest.raises(ValueError, match="other data, settings"):
        freesig.gram(batch, checkpoint=tmp_path, **{"tile": 2, **change})


def test_tiles_from_other_data_are_refused(batch: np.ndarray, tmp_path: Path) -> None:
    freesig.gram(batch, checkpoint=tmp_path)
    batch[-1, -1, -1] = np.nextafter(batch[-1, -1, -1], 9)
    with pytest.raises(ValueError, match="other data, settings"):
        freesig.gram(batch, checkpoint=tmp_path)


@pytest.mark.parametrize(
    ("kind", "fingerprint"),
    [
        ("sd", "512d43eca55f3d057fcc9ef46c61a15bf82779a9d2250a53eb0bca35507f4c7d"),
        ("sd", "d9f9a132a0fa29fb5d54a580b26245cc2961776f42cddc42b2eeca194778b1d7"),
        ("sig", "5c28fd7e296053df637c0c0ccca605add754746649290f323908d3fcf0f5ebc5"),
    ],
)
def test_tiles_saved_by_the_first_release_are_resumed(
    kind: str, fingerprint: str, tmp_path: Path
) -> None:
    saved = {"corner": (0, 0), "values": [[7.0]], "errors": [[1e-13]]}
    np.savez(tmp_path / "tile-0-0.npz", fingerprint=fingerprint, **saved)
    paths = np.array([[[0.0], [1.0]]])
    assert np.array_equal(
        freesig.gram(paths, kind=kind, checkpoint=tmp_path, return_error=True), [[[7]], [[1e-13]]]
    )


@pytest.mark.parametrize("version", [None, 2])
def test_no_flipped_byte_or_cut_changes_the_result(
    batch: np.ndarray, version: int | None, tmp_path: Path
) -> None:
    freesig.gram(batch[:2], kind="sig", checkpoint=tmp_path)
    file = tmp_path / "tile-0-0.npz"
    rewrite(file, version=version)
    whole = file.read_bytes()
    expected = freesig.gram(batch[:2], kind="sig", checkpoint=tmp_path)
    for i, byte in enumerate(whole):
        for rest in (b"", *(bytes([byte ^ bits]) + whole[i + 1 :] for bits in (1, 255))):
            file.write_bytes(whole[:i] + rest)
            with warnings.catch_warnings(record=True) as warned:
                warnings.simplefilter("always")
                values, _, computed = resume(batch[:2], kind="sig", checkpoint=tmp_path)
            assert np.array_equal(values, expected)
            assert sum("damaged" in str(warning.message) for warning in warned) == computed


def put_a_folder(file: Path) -> None:
    file.unlink()
    (file / "notes").mkdir(parents=True)


def put_a_dead_link(file: Path) -> None:
    file.unlink()
    file.symlink_to("nowhere")


@pytest.mark.parametrize(
    "damage",
    [
        put_a_folder,
        put_a_dead_link,
        {"values": np.ones((1, 1))},
        {"values": np.ones((2, 2), dtype=np.float32)},
        {"values": np.ones((2, 2), dtype=object)},
        {"values": np.full((2, 2), np.nan)},
        {"errors": np.zeros(2)},
        {"errors": np.full((2, 2), np.inf)},
        {"errors": np.full((2, 2), -1.0)},
        {"errors": None},
        {"corner": (2, 2)},
        {"corner": 0},
        {"fingerprint": 5},
    ],
)
def test_a_malformed_tile_is_computed_again(
    batch: np.ndarray, damage: dict | Callable, tmp_path: Path
) -> None:
    expected = freesig.gram(batch, checkpoint=tmp_path, tile=2)
    file = tmp_path / "tile-0-2.npz"
    damage(file) if callable(damage) else rewrite(file, **damage)
    with pytest.warns(UserWarning, match="tile-0-2.npz is damaged") as warned:
        values, _, computed = resume(batch, checkpoint=tmp_path, tile=2)
    assert warned[0].filename == __file__
    assert np.array_equal(values, expected)
    assert computed == 1
    assert resume(batch, checkpoint=tmp_path, tile=2)[2] == 0


@pytest.mark.parametrize(
    ("options", "allowed"),
    [
        ({}, 1e-9),
        ({"tol": 1e-4}, 2e-4),
        ({"kind": "sig", "normalize": True}, 1e-9),
        # The lines are orthogonal, so their kernel is 1, and the scale is I_0(6).
        ({"kind": "sig"}, 1e-9 * np.i0(6)),
    ],
)
def test_a_tile_is_kept_only_if_its_errors_are_within_the_scale(
    options: dict, allowed: float, tmp_path: Path
) -> None:
    lines = [[[0, 0], [3, 0]]], [[[0, 0], [0, 0]], [[0, 0], [0, 3]]]
    options = {**options, "checkpoint": tmp_path, "tile": 1}
    freesig.gram(*lines, **options)
    rewrite(tmp_path / "tile-0-1.npz", errors=[[0.99 * allowed]])
    assert resume(*lines, **options)[2] == 0
    rewrite(tmp_path / "tile-0-1.npz", errors=[[1.01 * allowed]])
    with pytest.warns(UserWarning, match="not accurate enough"):
        _, errors, computed = resume(*lines, **options)
    assert computed == 1
    assert errors.max() <= allowed


def test_the_first_releases_tiles_of_ordinary_paths_are_all_kept(kind: str, tmp_path: Path) -> None:
    paths = freesig.fractional_brownian(4, 50, 2)
    expected = freesig.gram(paths, kind=kind, checkpoint=tmp_path, tile=2)
    for file in tmp_path.iterdir():
        rewrite(file, version=None, errors=np.full((2, 2), 1e-12))
    values, _, computed = resume(paths, kind=kind, checkpoint=tmp_path, tile=2)
    assert np.array_equal(values, expected)
    assert computed == 0


@pytest.mark.parametrize(
    ("kind", "height", "points", "value", "error", "truth"),
    [
        ("sig", 1.65, 20, 6.242630465184162, 1.7849429001401608e-13, "6.2426304651830289638"),
        ("sd", 1.2, 600, 0.4334877235488836, 1.4471766740377309e-12, "0.4334877234849425283"),
    ],
)
def test_the_first_releases_errors_are_widened_to_hold_on_square_waves(
    kind: str, height: float, points: int, value: float, error: float, truth: str, tmp_path: Path
) -> None:
    """The values and errors are those that freesig 0.1.0 saves."""
    wave = (np.arange(points) % 2 * height)[:, None]
    samples = [wave], [wave if kind == "sig" else wave[:1]]
    freesig.gram(*samples, kind=kind, checkpoint=tmp_path)
    rewrite(tmp_path / "tile-0-0.npz", version=None, values=[[value]], errors=[[error]])
    values, errors, computed = resume(*samples, kind=kind, checkpoint=tmp_path)
    assert (values.item(), computed) == (value, 0)
    assert error < abs(Decimal(value) - Decimal(truth)) <= errors.item() <= 1e-9


def test_the_first_releases_tile_of_a_spike_is_computed_again(tmp_path: Path) -> None:
    spike = [[[0], [15], [0]]]
    expected = freesig.gram(spike, kind="sig", checkpoint=tmp_path)
    saved = {"values": [[-30507307.050510436]], "errors": [[49054409006.66058]]}
    rewrite(tmp_path / "tile-0-0.npz", version=None, **saved)
    with pytest.warns(UserWarning, match="not accurate enough"):
        values, _, computed = resume(spike, kind="sig", checkpoint=tmp_path)
    assert (values, computed) == (expected, 1)


def test_a_cluster_survives_the_death_of_a_worker(tmp_path: Path) -> None:
    distributed = pytest.importorskip("distributed")
    paths = freesig.fractional_brownian(40, 20, 5) / 2
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        victims = [min(client.run(os.getpid).values())]
        assert victims != [os.getpid()]

        def kill_a_worker(fraction: float) -> None:
            if fraction > 0.3 and victims:
                os.kill(victims.pop(), signal.SIGKILL)

        result = freesig.gram(
            paths, client=client, checkpoint=tmp_path, tile=5, progress=kill_a_worker
        )
        assert not victims
        assert len(list(tmp_path.iterdir())) == 36
        assert np.array_equal(result, freesig.gram(paths, checkpoint=tmp_path / "sd", tile=5))
        assert abs(result - freesig.gram(paths)).max() < 1e-14
        assert np.array_equal(
            freesig.gram(paths, kind="sig", tile=16, client=client),
            freesig.gram(paths, kind="sig", tile=16, checkpoint=tmp_path / "sig"),
        )
        with pytest.raises(freesig.LimitError, match="overflow"):
            freesig.gram([[[0], [400]]], kind="sig", client=client)
