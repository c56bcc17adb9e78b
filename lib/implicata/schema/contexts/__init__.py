"""The words around each value: phrases, dependency paths, and the trees of an induced grammar."""
