import json

from core.photos import encode_jpeg


def test_each_flight_model_retrains_with_one_command(cli, home, tmp_path, sea):
    for name, picture in (("yes", sea[..., ::-1]), ("no", sea)):
        (tmp_path / name).mkdir()
        for number in range(4):
            (tmp_path / name / f"{number}.jpg").write_bytes(encode_jpeg(picture))
    for command in (
        "train-depth --harbours 1 --steps 2",
        "train-depth --harbours 1 --steps 2 --loss thesis",
        "train-pilots --harbours 1 --steps 2",
        "train-landing --landing yes --not-landing no --steps 2",
        "compare --flights 1",
    ):
        done = cli("flight", *command.split())
        assert done.returncode == 0, done.stderr
    assert len(list(home.flight.glob("*.onnx"))) == 7
    assert len(json.loads((home.flight / "trials.json").read_text())["pilots"]) == 7
