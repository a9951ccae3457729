"""Real tables (`standings.standings`), and simulated seasons and brackets (`simulate.simulate`).

`final_totals` counts the same runs by each team's points.

A simulation takes four steps, and a real table needs only the first. Teams are numbers throughout.

state/     Where the edition stands, which `edition` gathers.
    matches, what_if, schedule   the listed matches, a user's given results, and the matches not yet listed
    grounds                      who hosts an unlisted match, where the rules do not say
    table_stage, table           points for a win, deductions and the split; a table's figures and order
    ties, known_places           who won each real tie, and the places in the table that the ties imply
plan/      That state and a model's outlook as arrays, which `build` gathers.
kernel/    The runs, which `runner` shares among threads. Only this step loads Numba.
    grid, dealing                decks of scorelines, and dealing one match from them to every run
    tiebreaks, ranking           what each tie-break means, and the one routine that applies them
    table_stage, bracket, knockout   playing and splitting a table, pairing a round, playing a tie
results/   The counts as a `simulation.Simulation`, which a `projection.Projection` keeps with its outlook.
    outcomes                     the title, zones and rounds, as sets of ways to finish
    settled, remaining_matches   which of them are mathematically certain
    slots, route                 who fills the bracket, and a team's likeliest way through it
"""
