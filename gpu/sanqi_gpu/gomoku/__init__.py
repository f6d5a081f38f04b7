"""Gomoku's net, and the tables of its kernels."""
