"""Statistics by battle and for the campaign, from recorded events alone."""

lazy from projections.stats.gm_stats import build_stats
lazy from projections.stats.players import build_player_stats

__all__ = ["build_player_stats", "build_stats"]
