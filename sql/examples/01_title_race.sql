-- Who will win each competition, and how sure is each model?
SELECT competition, season, model, team, round(probability, 3) AS p_champion
FROM outcome_forecasts
WHERE latest AND outcome = 'champion' AND probability >= 0.01
ORDER BY competition, season, model, probability DESC;
