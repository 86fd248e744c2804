"""Cards, rules, rounds, matches, the record, the referee and hints."""
