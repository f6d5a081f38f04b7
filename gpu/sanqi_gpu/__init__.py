"""Self-play and training on a GPU. See docs/gpu.md."""
