"""Whole runs, a block at a time."""

from footy.simulation.kernel.counting import count_stakes, count_teams, count_ties
from footy.simulation.kernel.dice import add_normals, start
from footy.simulation.kernel.draw import enter_teams
from footy.simulation.kernel.knockout import play_deciders, play_rounds
from footy.simulation.kernel.layout import LANES, Counts, Knockouts, Pitch, Plan, Tables
from footy.simulation.kernel.table_stage import play_table_stage


def play_runs(
    plan: Plan, first: int, stop: int, pitch: Pitch, tables: Tables, cup: Knockouts, counts: Counts
) -> None:
    """Play the runs numbered from `first`, which begins a block, up to `stop`."""
    for run in range(first, stop, LANES):
        start(pitch.dice, plan.key, run // LANES)
        play_table_stage(plan.table, plan.grid, pitch, tables)
        if len(plan.bracket.legs):
            add_normals(pitch.dice, pitch.form, plan.table.form_sd[-1])
            play_deciders(plan.bracket, plan.grid, pitch, tables, cup)
        if len(plan.bracket.pairing):
            enter_teams(plan.table, plan.bracket, pitch.dice, tables, cup)
            play_rounds(plan.bracket, plan.grid, pitch, tables, cup)
        lanes = min(LANES, stop - run)
        count_teams(plan.lowest_points, lanes, tables, cup, counts)
        count_ties(plan.bracket, lanes, cup, counts)
        count_stakes(plan, lanes, tables, cup, counts)
