"""After the launch: rehearsal, depth, steering and landing spots. None of it flies anything."""
