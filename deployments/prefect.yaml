# The one place for schedules. `footy serve` reads this file, and so does `prefect deploy`.
#
# Each source has its own calendar, kept by footy's clock, so a cycle fetches only what is due.
# The interval is therefore the longest that due data waits, not how often a source is asked.
name: footy

# footy is an installed package, so a worker has no code to fetch.
pull: []

deployments:
  - name: footy
    entrypoint: flows.cycle.cycle
    schedules:
      - interval: 60

  - name: footy
    entrypoint: flows.cycle.collect

  - name: footy
    entrypoint: flows.cycle.forecast

  - name: footy
    entrypoint: flows.cycle.score
