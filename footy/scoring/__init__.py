"""How good the forecasts were, beside the market.

margins              odds to chances
settle               forecasts against results, match by match
rules, calibration   the scores
gap                  how far behind the market, and whether that could be luck
summary              the scores by competition, season and forecaster
backtest, seasons    past matches and past final tables, forecast again and scored
"""
