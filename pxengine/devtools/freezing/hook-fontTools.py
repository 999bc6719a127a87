"""fontTools imports Cython if it finds it, and it would find ours: a compiler, with setuptools, in every game."""

excludedimports = ["cython"]
