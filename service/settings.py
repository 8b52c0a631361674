"""Configuration, from environment variables that start with CHAN_LEDGER_."""

import os
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
import platformdirs

PREFIX = "CHAN_LEDGER_"


class SetupError(Exception):
    """The ledger cannot run as it is set up. The message says what to change."""


class Settings(msgspec.Struct, frozen=True, kw_only=True, rename=lambda f: PREFIX + f.upper()):
    database_url: str | None = None
    data_dir: str = msgspec.field(default_factory=lambda: platformdirs.user_data_dir("chan-ledger"))
    backup_dir: str | None = None
    backup_days: Annotated[int, msgspec.Meta(ge=1, le=36_500)] | None = None
    zone: str = "Asia/Ho_Chi_Minh"
    cors_origins: str = ""
    cached_tables: Annotated[int, msgspec.Meta(ge=0)] = 25_000
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    def __post_init__(self) -> None:
        if self.backup_dir and self.database_url:
            raise ValueError(
                f"{PREFIX}BACKUP_DIR is only for the private cluster; with {PREFIX}DATABASE_URL, "
                "unset it and use that server's own archiving"
            )
        try:
            ZoneInfo(self.zone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(
                f"{PREFIX}ZONE is {self.zone!r}; use an IANA name, such as Asia/Ho_Chi_Minh"
            ) from None

    @property
    def data_path(self) -> Path:
        return Path(self.data_dir).expanduser().absolute()

    @property
    def allowed_origins(self) -> list[str]:
        return self.cors_origins.replace(",", " ").split()


def from_environment() -> Settings:
    given = {name: value for name, value in os.environ.items() if value}
    try:
        return msgspec.convert(given, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise SetupError(f"bad setting: {error}") from None


def given_zone() -> str | None:
    """The zone that the operator has set, if any. Without one, a ledger keeps its stored zone."""
    return from_environment().zone if os.environ.get(f"{PREFIX}ZONE") else None
