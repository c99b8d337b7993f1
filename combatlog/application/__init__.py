"""Typed requests, authorization and queries. This layer is the only writer of a log."""
