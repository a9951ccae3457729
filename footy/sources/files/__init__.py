"""Tables that people make themselves: results, fixtures, odds and lists of teams."""
