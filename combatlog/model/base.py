"""The base of everything that is stored."""

from msgspec import Struct


class StoredStruct(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """Immutable. Field names, defaults and tags are the storage format: see docs/format.md before changing one."""
