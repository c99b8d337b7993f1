"""The syntax of official skill text: a sentence becomes clauses, and a formula becomes an amount."""
