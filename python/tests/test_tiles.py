import os
import signal
from pathlib import Path

import numpy as np
import pytest

import freesig


class InterruptedRunError(Exception):
    pass


def stop_halfway(fraction: float) -> None:
    if fraction >= 0.5:
        raise InterruptedRunError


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
    saved = {"corner": (0, 0), "values": [[7.0]], "errors": [[0.5]]}
    np.savez(tmp_path / "tile-0-0.npz", fingerprint=fingerprint, **saved)
    paths = np.array([[[0.0], [1.0]]])
    assert np.array_equal(
        freesig.gram(paths, kind=kind, checkpoint=tmp_path, return_error=True), [[[7]], [[0.5]]]
    )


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
