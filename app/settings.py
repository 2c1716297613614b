"""Settings, read from DIGITLENS_* environment variables so that every worker process sees them."""

import os
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DIGITLENS_", env_ignore_empty=True)

    data: Path = Field(default_factory=lambda: user_cache_path("digitlens"))
    runs: Path | None = None  # visitors' models and the training queue; by default inside `data`
    runs_at_once: int = Field(default=min(8, os.cpu_count() or 1), ge=1, le=64)
    database: SecretStr | None = None  # for classes; by default an SQLite file inside `data`
    # `digitlens serve` sets the rest from its options.
    model: str = "digits"
    test_pictures: Path | None = None
    join_url: str | None = None

    @property
    def database_file(self) -> Path:
        return self.data / "classes.sqlite"

    @property
    def runs_folder(self) -> Path:
        return self.runs or self.data / "runs"
