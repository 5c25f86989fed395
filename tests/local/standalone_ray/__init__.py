"""Tests that share one real Ray cluster, which was started by hand and asks for a token."""
