import pytest
import torch

from models.training.loop import Budget, Plan, Progress, fit

pytestmark = pytest.mark.slow


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("models.training.loop.CHECKPOINT_EVERY_S", 0)

    def run(name, stop_at=None):
        torch.manual_seed(0)
        network = torch.nn.Linear(3, 1)

        def report(progress):
            if progress.step == stop_at:
                raise KeyboardInterrupt

        def loss(rng):
            return network(torch.tensor(rng.random(3), dtype=torch.float32)).square().sum()

        optimizer = torch.optim.AdamW(network.parameters(), 0.1)
        fit(network, optimizer, loss, Plan(Budget(8), 1, tmp_path / name, report))
        return network.weight

    with pytest.raises(KeyboardInterrupt):
        run("cut", stop_at=3)
    assert torch.equal(run("cut"), run("whole"))


def test_a_starved_run_goes_past_its_minutes_to_take_its_fewest_steps():
    budget = Budget(steps=600, minutes=1, least_steps=30)
    shares = [Progress(step, seconds=90).share_of(budget) for step in (15, 30)]
    assert shares == [0.5, 1]
