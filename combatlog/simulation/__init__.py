"""Plays a battle to its end many times with the real rules, to estimate win chances. Nothing is stored."""
