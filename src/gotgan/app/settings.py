"""Settings, read from GOTGAN_* variables. A feature's own group stands beside its wiring in `gotgan.app`."""

from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class SettingsGroup(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GOTGAN_", env_ignore_empty=True, extra="ignore", frozen=True)


class Settings(SettingsGroup):
    home: Path = Field(default_factory=lambda: user_data_path("gotgan"), description="The data folder")
    database_url: SecretStr | None = Field(None, description="SQLite in the data folder if unset")
    environment: Literal["development", "production"] = "development"
    run_lease_seconds: float = Field(30, ge=1, description="How long a silent process keeps its claims")
    log_level: Literal["debug", "info", "warning", "error"] = "info"
