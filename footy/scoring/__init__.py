"""Margins, scoring rules and the walk-forward backtest."""
