"""For developers: benchmarks, and the loopback rig that they and the tests run on."""
