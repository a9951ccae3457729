"""Bytes in, a `records.Batch` out. When a source is asked is decided in `footy.cycle.collect`.

Each source has `recognises(data)` and `parse(data, hints)`: `football_data`, `wikipedia`, `openfootball`,
`espn`, `the_odds_api` and `polymarket`. `files` reads people's own tables, and `recognise` picks among all.

They share `hints`, `replies` (JSON), `books` (believable prices), `vocabulary` (titles, stages and
placeholders) and `batches`. `http` is the only code that fetches.
"""
