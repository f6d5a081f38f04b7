"""Xiangqi's net, and the tables of its kernels."""
