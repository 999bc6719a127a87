"""Benchmarks. run.py times pxengine beside its peers; the other programs here each time one feature."""
