"""Training and evaluation of policies. Only `networks` and `training` import torch."""
