"""Import games played on CCFOLIA from its chat exports."""
