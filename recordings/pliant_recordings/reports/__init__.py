"""The formats of `pliant report`, and the statistics behind them."""
