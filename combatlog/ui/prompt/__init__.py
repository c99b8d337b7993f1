"""The full-screen table prompt and the terminal replay. Only this package imports prompt_toolkit."""
