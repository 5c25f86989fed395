"""Runs Flyte's Ray tasks through Heliostat. Installing this package is what turns it on."""


class HeliostatError(RuntimeError):
    """A Ray task could not be run on a cluster, or failed there."""
